package dev.varve.report.page;

import dev.varve.bind.TableName;
import dev.varve.lineage.Column;
import dev.varve.lineage.Dataset;
import dev.varve.lineage.Edge;
import dev.varve.source.Span;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Column lineage from table to table: the steps through subqueries and CTEs in between become one link. */
final class ColumnLinks {
    private static final int MAX_STEPS = 4;
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_.`*]*");

    /** A stored column or a constant, how it acts, and the steps that compute something on its way, outermost first. */
    private record Origin(Column column, Edge.Kind kind, List<Edge> steps) {}

    private final TableIndex tables;
    private final ScriptTexts scripts;
    private final Map<Column, Collection<Origin>> origins = new HashMap<>();
    private final Set<PageData.Link> links = new LinkedHashSet<>();

    ColumnLinks(TableIndex tables, ScriptTexts scripts) {
        this.tables = tables;
        this.scripts = scripts;
    }

    /** @param edges a statement's last steps, which end at the target's columns or at its rows */
    void add(List<Edge> edges) {
        Map<Column, List<Edge>> byColumn =
                edges.stream().collect(Collectors.groupingBy(Edge::target, LinkedHashMap::new, Collectors.toList()));
        byColumn.forEach((column, inputs) -> column.dataset()
                .table()
                .filter(tables::contains)
                .ifPresent(target -> through(inputs).forEach(origin -> add(origin, target, column))));
    }

    List<PageData.Link> links() {
        return List.copyOf(links);
    }

    private void add(Origin origin, TableName target, Column column) {
        Optional<TableName> source = origin.column().dataset().table().filter(tables::contains);
        if (source.isEmpty()
                && (origin.kind().isIndirect() || origin.column().dataset().kind() != Dataset.Kind.CONSTANTS)) {
            return;
        }
        links.add(new PageData.Link(
                source.map(tables::position).orElse(PageData.NONE),
                source.filter(table -> origin.kind() != Edge.Kind.ROWS)
                        .map(table -> position(table, origin.column()))
                        .orElse(PageData.NONE),
                tables.position(target),
                position(target, column),
                origin.kind().toString(),
                origin.steps().stream()
                        .flatMap(step -> scripts.place(step.span()).stream())
                        .distinct()
                        .toList()));
    }

    private int position(TableName table, Column column) {
        return column.isRows() ? PageData.NONE : tables.column(table, column.name());
    }

    /** One origin for each column and kind, however many paths lead to it. */
    private Collection<Origin> through(List<Edge> edges) {
        Map<Map.Entry<Column, Edge.Kind>, Origin> found = new LinkedHashMap<>();
        for (Edge edge : edges) {
            Collection<Origin> inner = isPassedThrough(edge.source())
                    ? behind(edge.source())
                    : List.of(new Origin(edge.source(), edge.kind(), List.of(edge)));
            for (Origin origin : inner) {
                Origin joined = joined(origin, edge);
                found.putIfAbsent(Map.entry(joined.column(), joined.kind()), joined);
            }
        }
        return found.values();
    }

    private static boolean isPassedThrough(Column column) {
        return !column.dataset().isStored() && column.dataset().kind() != Dataset.Kind.CONSTANTS;
    }

    private Collection<Origin> behind(Column column) {
        // The empty list stands in while it is worked out, for a recursive CTE leads back to itself.
        Collection<Origin> known = origins.putIfAbsent(column, List.of());
        if (known == null) {
            known = through(column.inputs());
            origins.put(column, known);
        }
        return known;
    }

    /** An indirect step decides the kind. Steps that only pass a name on are left out, unless there is no other. */
    private static Origin joined(Origin inner, Edge outer) {
        if (outer.kind().isIndirect()) {
            return outer.span().isKnown() ? new Origin(inner.column(), outer.kind(), List.of(outer)) : inner;
        }
        if (inner.kind().isIndirect()) {
            return inner;
        }
        Edge.Kind kind = inner.kind() == Edge.Kind.DIRECT ? outer.kind() : inner.kind();
        List<Edge> steps = isPlain(outer)
                ? inner.steps()
                : Stream.concat(
                                Stream.of(outer),
                                inner.steps().stream().filter(step -> step != outer && !isPlain(step)))
                        .limit(MAX_STEPS)
                        .toList();
        return new Origin(inner.column(), kind, steps);
    }

    private static boolean isPlain(Edge edge) {
        Span span = edge.span();
        return PLAIN_NAME
                .matcher(span.file().text())
                .region(span.start(), span.end())
                .matches();
    }
}
