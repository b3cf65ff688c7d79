package dev.varve.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.source.Dialect;
import dev.varve.syntax.parse.Parser;
import dev.varve.syntax.print.Printer;
import dev.varve.syntax.tree.Statement;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Printing a tree gives SQL that means what the parsed text meant. */
class RoundTripTest {
    @ParameterizedTest
    @MethodSource("dev.varve.syntax.Grammar#all")
    void printsWhatWasMeant(Grammar one) {
        Statement statement = Parser.statement(one.sql(), one.dialect());
        Printer printer = Printer.canonical(one.dialect());
        String printed = printer.print(statement);
        if (one.printed().equals("text")) {
            assertThat(statement).isInstanceOf(Statement.Other.class);
            assertThat(printed).isEqualTo(one.sql());
        } else {
            assertThat(printed).isEqualToIgnoringWhitespace(one.printed());
            assertThat(printer.print(Parser.statement(printed, one.dialect()))).isEqualTo(printed);
        }
    }

    /** Parentheses leave no node, so the parser's precedence and the printer's must both be the engine's. */
    @Test
    void randomExpressionsKeepTheirValuesInDuckDb() throws SQLException {
        Random random = new Random(5);
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                java.sql.Statement query = duck.createStatement()) {
            for (int i = 0; i < 300; i++) {
                String sql = "select " + truth(random, 3) + " as t, " + number(random, 4) + " as n";
                String printed = Printer.canonical(Dialect.DUCKDB).print(Parser.statement(sql, Dialect.DUCKDB));
                try (ResultSet rows = query.executeQuery(sql + " union all " + printed)) {
                    assertThat(row(rows)).as("%s%n%s", sql, printed).isEqualTo(row(rows));
                }
            }
        }
    }

    private static String row(ResultSet rows) throws SQLException {
        rows.next();
        return rows.getString(1) + " " + rows.getString(2);
    }

    private static String number(Random random, int depth) {
        if (depth == 0) {
            return pick(random, "1", "2", "3", "- 2");
        }
        return maybeEnclosed(
                random,
                number(random, depth - 1)
                        + pick(random, " + ", " - ", " * ", " & ", " | ")
                        + number(random, random.nextInt(depth)));
    }

    private static String truth(Random random, int depth) {
        if (depth == 0) {
            String test = pick(random, " < ", " = ", " between 1 and ", " is distinct from ");
            return maybeEnclosed(random, number(random, 2) + test + number(random, 1));
        }
        return maybeEnclosed(
                random,
                pick(random, "", "not ")
                        + truth(random, depth - 1)
                        + pick(random, " and ", " or ")
                        + truth(random, random.nextInt(depth)));
    }

    private static String maybeEnclosed(Random random, String expr) {
        return random.nextBoolean() ? "(" + expr + ")" : expr;
    }

    private static String pick(Random random, String... choices) {
        return List.of(choices).get(random.nextInt(choices.length));
    }
}
