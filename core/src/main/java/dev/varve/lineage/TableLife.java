package dev.varve.lineage;

import dev.varve.bind.Field;
import dev.varve.source.Span;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns from when a script makes it anew until it is dropped or made again. Each table also has one shared
 * life, for what is read from it and added to it by scripts that did not make it.
 */
final class TableLife {
    /** The key of the node that {@code count(*)} reads, which depends on no column. No column can have this name. */
    static final String COUNT = "";

    final Map<String, Column> columns = new LinkedHashMap<>();

    private final Tracing tracing;
    private Dataset dataset;
    private @Nullable Unlisted unlisted;

    /** The stars without a schema that the table was created from. */
    private record Unlisted(List<Field> wildcards, ValueTracer tracer, Column rows) {}

    TableLife(Tracing tracing, Dataset dataset) {
        this.tracing = tracing;
        this.dataset = dataset;
    }

    Dataset dataset() {
        return dataset;
    }

    /** The column with this lower-case key, shown as {@code name} if it is new. */
    Column column(String key, String name) {
        Column column = columns.get(key);
        if (column == null) {
            column = tracing.column(dataset, name);
            column.counts = key.equals(COUNT);
            columns.put(key, column);
        }
        return column;
    }

    Column count() {
        return column(COUNT, Column.ALL);
    }

    /** As {@link #column}. A table created from {@code SELECT *} has whichever column is asked for from that query. */
    Column read(String key, String name) {
        if (unlisted == null || key.equals(COUNT) || columns.containsKey(key)) {
            return column(key, name);
        }
        Column column = column(key, name);
        column.written = true;
        unlisted.tracer().trace(Field.among(unlisted.wildcards(), key), column);
        column.feed(unlisted.rows(), Edge.Kind.ROWS, Span.NONE);
        return column;
    }

    boolean mayHave(String key) {
        return unlisted != null || columns.containsKey(key);
    }

    void createdFrom(List<Field> wildcards, ValueTracer tracer, Column rows) {
        unlisted = new Unlisted(wildcards, tracer, rows);
    }

    void rename(Dataset renamed) {
        dataset = renamed;
        for (Column column : columns.values()) {
            column.moveTo(renamed);
        }
    }
}
