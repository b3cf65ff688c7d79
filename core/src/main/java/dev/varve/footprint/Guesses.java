package dev.varve.footprint;

import dev.varve.source.Span;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.TableRef;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tables of a statement that did not parse. It can touch only those that it names, so any name may be one. */
final class Guesses {
    private static final String NAME = "((?:[\\p{L}\\p{N}_.`\"]++|\\$\\{[^}]*+})++)";
    private static final Pattern ANY_NAME = Pattern.compile(NAME);
    private static final Pattern QUERY = Pattern.compile("(?i)\\(*\\s*(select|with|set|show|explain|analyze)\\b");
    private static final Pattern TARGET =
            Pattern.compile("(?i)\\b(?:into|overwrite|update|delete\\s+from|truncate|table|view"
                    + "|rename\\s+to)\\s+(?:(?:table|if|not|exists|only)\\s+)*" + NAME);

    private Guesses() {}

    static List<TableRef> read(Span statement) {
        return find(ANY_NAME, statement);
    }

    static List<TableRef> written(Span statement) {
        return find(TARGET, statement);
    }

    /** False for the likes of CALL, which reach tables that they do not name. */
    static boolean areComplete(Span statement) {
        return QUERY.matcher(statement.text()).lookingAt()
                || !written(statement).isEmpty();
    }

    private static List<TableRef> find(Pattern pattern, Span statement) {
        Map<String, TableRef> found = new LinkedHashMap<>();
        Matcher matcher = pattern.matcher(statement.text());
        while (matcher.find()) {
            String name = matcher.group(1).replace("`", "").replace("\"", "");
            Span span = new Span(
                    statement.file(), statement.start() + matcher.start(1), statement.start() + matcher.end(1), false);
            found.putIfAbsent(
                    name,
                    new TableRef(
                            span, Stream.of(name.split("\\.", -1)).map(Name::of).toList()));
        }
        return new ArrayList<>(found.values());
    }
}
