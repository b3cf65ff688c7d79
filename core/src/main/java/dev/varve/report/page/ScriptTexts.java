package dev.varve.report.page;

import dev.varve.source.Diagnostic;
import dev.varve.source.Span;
import dev.varve.syntax.parse.ParsedScript;
import dev.varve.template.Script;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The scripts that the page points into; the others are left out of it. Of a shell script only the SQL is kept, since
 * the commands around it are where logins live.
 */
final class ScriptTexts {
    private final Map<String, ParsedScript> byName = new HashMap<>();
    private final Map<String, Integer> positions = new LinkedHashMap<>();
    private final Map<String, List<Span>> pointedAt = new HashMap<>();
    private final String folder;

    ScriptTexts(List<ParsedScript> scripts) {
        scripts.forEach(script -> byName.put(script.script().name(), script));
        String common = StringUtils.getCommonPrefix(byName.keySet().toArray(String[]::new));
        folder = common.substring(0, common.lastIndexOf(File.separatorChar) + 1);
    }

    int position(Script script) {
        return position(script.name());
    }

    private int position(String name) {
        return positions.computeIfAbsent(name, added -> positions.size());
    }

    /** Empty for a place in no script, such as one in a file of {@code --schema}. */
    Optional<PageData.Place> place(Span span) {
        Span original = span.original();
        String name = original.file().name();
        if (!original.isKnown() || !byName.containsKey(name)) {
            return Optional.empty();
        }
        pointedAt.computeIfAbsent(name, added -> new ArrayList<>()).add(original);
        return Optional.of(new PageData.Place(position(name), original.start(), original.end()));
    }

    PageData.Finding finding(Diagnostic problem) {
        return new PageData.Finding(
                problem.code(),
                problem.severity().toString(),
                shown(problem.message()),
                problem.help().stream().map(this::shown).toList(),
                place(problem.span()).orElse(null));
    }

    /** A message without secrets, and without the path to the scripts' folder, which is the author's own business. */
    String shown(String message) {
        return Redaction.masked(
                folder.length() > 1 ? message.replaceAll("(?<!\\S)" + Pattern.quote(folder), "") : message);
    }

    /** To be asked last, once every place is known. */
    List<PageData.ScriptText> all() {
        return positions.keySet().stream()
                .map(name -> new PageData.ScriptText(
                        name.substring(folder.length()), text(Objects.requireNonNull(byName.get(name)))))
                .toList();
    }

    private String text(ParsedScript parsed) {
        Script script = parsed.script();
        String text = Redaction.masked(script.source().text());
        if (!script.name().toLowerCase(Locale.ROOT).endsWith(".sh")) {
            return text;
        }
        char[] kept = text.replaceAll("[^\\r\\n\\x{10000}-\\x{10FFFF}]", " ")
                .replaceAll("[^\\r\\n ]", "  ")
                .toCharArray();
        Stream.concat(
                        parsed.statements().stream()
                                .map(statement -> statement.span().original()),
                        pointedAt.getOrDefault(script.name(), List.of()).stream())
                .filter(span -> span.file().name().equals(script.name()))
                .forEach(span -> text.getChars(span.start(), span.end(), kept, span.start()));
        return new String(kept);
    }
}
