package dev.varve.engine.duckdb;

import dev.varve.engine.Statements;
import dev.varve.engine.Warehouse;
import dev.varve.source.SourceFile;
import dev.varve.syntax.parse.Parser;
import dev.varve.syntax.tree.Statement;
import java.util.List;
import java.util.stream.Collectors;

/** Runs SQL text on a warehouse, as {@code varve sql} does. */
final class Scripted {
    private Scripted() {}

    /** The last query's rows, sorted, each as {@code [a|b]}. */
    static String run(Warehouse warehouse, String sql) {
        List<Statement> statements = Parser.script(new SourceFile("test.sql", sql), warehouse.dialect());
        warehouse.validate(statements);
        List<List<String>> rows = List.of();
        for (Statement statement : statements) {
            if (Statements.givesRows(statement)) {
                rows = warehouse.query(statement, RecordedCase::rows);
            } else {
                warehouse.execute(statement);
            }
        }
        return rows.stream()
                .map(row -> "[" + String.join("|", row) + "]")
                .sorted()
                .collect(Collectors.joining());
    }
}
