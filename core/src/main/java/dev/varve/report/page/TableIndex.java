package dev.varve.report.page;

import dev.varve.bind.Catalog;
import dev.varve.bind.TableName;
import dev.varve.bind.TableSchema;
import dev.varve.syntax.tree.DataType;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;

/** Numbers the tables in order of name, and their columns: the declared ones, then any other that a script uses. */
final class TableIndex {
    private final Map<TableName, Entry> entries = new TreeMap<>();

    private record Entry(
            int position, Optional<TableSchema> schema, Map<String, Integer> columns, Set<PageData.Place> writes) {}

    TableIndex(SortedSet<TableName> names, Catalog catalog) {
        for (TableName name : names) {
            Optional<TableSchema> schema = catalog.table(name);
            entries.put(name, new Entry(entries.size(), schema, new LinkedHashMap<>(), new LinkedHashSet<>()));
            schema.ifPresent(known -> known.columns().forEach(column -> column(name, column.name())));
        }
    }

    boolean contains(TableName table) {
        return entries.containsKey(table);
    }

    int position(TableName table) {
        return entry(table).position();
    }

    int column(TableName table, String name) {
        Map<String, Integer> columns = entry(table).columns();
        return columns.computeIfAbsent(name.toLowerCase(Locale.ROOT), added -> columns.size());
    }

    void written(TableName table, PageData.Place place) {
        entry(table).writes().add(place);
    }

    List<PageData.Table> all() {
        return entries.keySet().stream().map(this::table).toList();
    }

    private PageData.Table table(TableName name) {
        Entry entry = entry(name);
        Map<String, PageData.TableColumn> columns = new LinkedHashMap<>();
        entry.columns()
                .keySet()
                .forEach(column -> columns.put(column, new PageData.TableColumn(column, "", "", false)));
        entry.schema()
                .ifPresent(schema -> schema.columns()
                        .forEach(column -> columns.put(
                                column.name(),
                                new PageData.TableColumn(
                                        column.name(),
                                        column.type() == DataType.Scalar.UNKNOWN
                                                ? ""
                                                : column.type().toString(),
                                        column.comment(),
                                        schema.partitionColumns().contains(column)))));
        return new PageData.Table(
                name.toString(),
                name.database(),
                entry.schema().map(TableSchema::comment).orElse(""),
                entry.schema().isPresent(),
                List.copyOf(columns.values()),
                List.copyOf(entry.writes()));
    }

    private Entry entry(TableName table) {
        return Objects.requireNonNull(entries.get(table));
    }
}
