package dev.varve.run.history;

import dev.varve.bind.Catalog;
import dev.varve.bind.TableName;
import dev.varve.bind.TableSchema;
import dev.varve.bind.TableSchema.Column;
import dev.varve.engine.RowReader;
import dev.varve.engine.Warehouse;
import dev.varve.history.SqlText;
import dev.varve.source.Diagnostic;
import dev.varve.source.SourceFile;
import dev.varve.source.VarveException;
import dev.varve.syntax.parse.Parser;
import dev.varve.syntax.tree.Statement;
import dev.varve.syntax.tree.TableRef;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A warehouse, spoken to in generated SQL text.
 *
 * @param declared tables that are known by their columns alone, in place of the warehouse's. They have no rows.
 */
record Connection(Warehouse warehouse, Optional<Catalog> declared) {
    Connection(Warehouse warehouse) {
        this(warehouse, Optional.empty());
    }

    /** One row of a result, as text. */
    record Row(List<@Nullable String> cells) {
        Optional<String> cell(int index) {
            return Optional.ofNullable(cells.get(index));
        }

        String text(int index) {
            return Objects.requireNonNullElse(cells.get(index), "NULL");
        }

        long number(int index) {
            return Long.parseLong(text(index));
        }
    }

    SqlText sql() {
        return new SqlText(warehouse.dialect());
    }

    /** What is only the engine's own SQL stays unparsed, and is sent as it is. */
    Statement parse(String text) {
        return Parser.script(new SourceFile("generated SQL", text), warehouse.dialect())
                .get(0);
    }

    Statement.Insert insert(String text) {
        return (Statement.Insert) Parser.statement(text, warehouse.dialect());
    }

    void execute(String text) {
        warehouse.execute(parse(text));
    }

    void execute(List<String> texts) {
        texts.forEach(this::execute);
    }

    List<Row> rows(String query) {
        if (declared.isPresent()) {
            return List.of();
        }
        return warehouse.query(parse(query), RowReader.TEXT).stream()
                .map(Row::new)
                .toList();
    }

    TableRef ref(String typed) {
        return Parser.tableName(new SourceFile("table name", typed), warehouse.dialect());
    }

    TableName name(TableRef table) {
        return TableName.of(table, warehouse.database());
    }

    boolean isSameTable(String typed, String otherTyped) {
        return name(ref(typed)).equals(name(ref(otherTyped)));
    }

    private Catalog catalog() {
        return declared.orElseGet(warehouse::catalog);
    }

    Optional<TableSchema> find(TableRef table) {
        return catalog().table(name(table));
    }

    TableSchema require(TableRef table) {
        return find(table).orElseThrow(() -> {
            List<String> known = catalog().tables().stream()
                    .map(TableName::toString)
                    .toList();
            return new VarveException(Diagnostic.error("unknown-table", "there is no table " + name(table))
                    .suggest(name(table).toString(), known));
        });
    }

    /** A column that an option names. */
    static Column column(TableSchema table, String name, String option) {
        return table.column(name).orElseThrow(() -> {
            List<String> known = table.columns().stream().map(Column::name).toList();
            return new VarveException(Diagnostic.error(
                            "unknown-column", "%s has no column `%s` (%s)".formatted(table.name(), name, option))
                    .suggest(name, known)
                    .help("its columns are " + String.join(", ", known)));
        });
    }
}
