package dev.varve.engine;

import dev.varve.syntax.tree.Statement;
import java.util.Locale;
import java.util.Set;

/** What can be told of any statement, even one that did not parse. */
public final class Statements {
    private static final Set<String> QUERY_WORDS = Set.of(
            "select",
            "from",
            "values",
            "show",
            "describe",
            "desc",
            "explain",
            "summarize",
            "pivot",
            "unpivot",
            "pragma");

    private Statements() {}

    /** Whether it is one for {@link Warehouse#query}. */
    public static boolean givesRows(Statement statement) {
        if (!(statement instanceof Statement.Other || statement instanceof Statement.Unparsed)) {
            return statement instanceof Statement.Select;
        }
        String first = firstWord(statement);
        boolean writes = statement.span().text().matches("(?is).*\\b(insert|update|delete|merge)\\b.*");
        return !writes && (QUERY_WORDS.contains(first) || first.equals("with"));
    }

    /** In lower case. */
    public static String firstWord(Statement statement) {
        return statement
                .span()
                .text()
                .replaceFirst("(?s)^[\\s(]*(\\w*).*", "$1")
                .toLowerCase(Locale.ROOT);
    }
}
