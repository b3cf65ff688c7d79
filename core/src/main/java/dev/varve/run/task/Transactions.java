package dev.varve.run.task;

import dev.varve.syntax.tree.Statement;
import java.util.Locale;

/** What a script's own statements mean for running it in a transaction. */
public final class Transactions {
    private Transactions() {}

    public static boolean opens(Statement statement) {
        return statement instanceof Statement.Other other && other.opensTransaction();
    }

    public static boolean closes(Statement statement) {
        return startsWith(statement, "commit|rollback|abort");
    }

    public static boolean isBracket(Statement statement) {
        return opens(statement) || closes(statement);
    }

    /** Whether the statement fails, or means something else, inside a transaction of Varve's. */
    static boolean mustStandAlone(Statement statement) {
        return startsWith(statement, "rollback|abort|vacuum|call")
                || (statement instanceof Statement.Other
                        && statement.span().text().toLowerCase(Locale.ROOT).contains("concurrently"));
    }

    private static boolean startsWith(Statement statement, String words) {
        return statement instanceof Statement.Other other && other.words().matches("(" + words + ")\\b.*");
    }
}
