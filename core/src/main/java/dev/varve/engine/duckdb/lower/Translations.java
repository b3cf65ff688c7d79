package dev.varve.engine.duckdb.lower;

import dev.varve.bind.Functions;
import dev.varve.source.Dialect;
import dev.varve.source.Resources;
import dev.varve.syntax.tree.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The functions that have a translation, read from {@code translations.txt}, which explains its own format. */
public final class Translations {
    /** One form of a function. With no dialects named, it holds for all. */
    record Form(List<String> parameters, String dialects, String sql) {
        boolean holdsIn(Dialect dialect) {
            return dialects.isEmpty() || dialects.contains(dialect.toString());
        }

        boolean takes(int arguments) {
            return isVariadic() ? arguments >= parameters.size() : arguments == parameters.size();
        }

        String parameter(int position) {
            return parameters.get(Math.min(position, parameters.size() - 1)).replace("...", "");
        }

        private boolean isVariadic() {
            return !parameters.isEmpty()
                    && parameters.get(parameters.size() - 1).endsWith("...");
        }
    }

    /** By name, each function's lines from the opening parenthesis on. Most are never used, and so never parsed. */
    private static final Map<String, List<String>> LINES = read();

    private Translations() {}

    private static Map<String, List<String>> read() {
        Map<String, List<String>> lines = new HashMap<>();
        String text = Resources.text(Translations.class, "translations.txt");
        for (String line : text.replace("\r", "").replace("\n    ", " ").split("\n", -1)) {
            if (!line.isEmpty() && !line.startsWith("#")) {
                int open = line.indexOf('(');
                for (String name : line.substring(0, open).split(" ", -1)) {
                    lines.putIfAbsent(name, new ArrayList<>());
                    lines.get(name).add(line.substring(open));
                }
            }
        }
        return lines;
    }

    static List<Form> forms(String name) {
        List<Form> forms = new ArrayList<>();
        for (String line : LINES.getOrDefault(name, List.of())) {
            int close = line.indexOf(')');
            int equals = line.indexOf("= ", close);
            String parameters = line.substring(1, close).replace(" ", "");
            forms.add(new Form(
                    parameters.isEmpty() ? List.of() : List.of(parameters.split(",", -1)),
                    line.substring(close + 1, equals).strip(),
                    expanded(line.substring(equals + 2))));
        }
        return forms;
    }

    /** Replaces each {@code &name} with the SQL of the entry of that name. */
    private static String expanded(String sql) {
        int start = sql.indexOf("&_");
        if (start < 0) {
            return sql;
        }
        int end = start + 1;
        while (end < sql.length() && Character.isJavaIdentifierPart(sql.charAt(end))) {
            end++;
        }
        return sql.substring(0, start)
                + forms(sql.substring(start + 1, end)).get(0).sql()
                + expanded(sql.substring(end));
    }

    /** Every function that a script may call. */
    public static Set<String> names() {
        Set<String> names = new TreeSet<>(LINES.keySet());
        names.addAll(CallLowering.IN_CODE);
        names.removeIf(name -> Functions.lookup(Sql.call(name)).isEmpty());
        return names;
    }
}
