package dev.varve.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.source.Dialect;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One line of {@code grammar.txt}. */
public record Grammar(Dialect dialect, String sql, String printed) {
    public static List<Grammar> all() throws IOException {
        List<Grammar> cases = new ArrayList<>();
        Dialect dialect = Dialect.HIVE;
        try (InputStream in = Grammar.class.getResourceAsStream("grammar.txt")) {
            for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
                if (line.startsWith("== ")) {
                    dialect = Dialect.valueOf(line.substring(3).toUpperCase(Locale.ROOT));
                } else if (!line.isBlank() && !line.startsWith("#")) {
                    String[] sides = line.split("  ==>  ");
                    cases.add(new Grammar(dialect, sides[0], sides[sides.length - 1]));
                }
            }
        }
        return cases;
    }

    @Override
    public String toString() {
        return dialect + ": " + sql;
    }
}
