package dev.varve.lineage;

import dev.varve.bind.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which tables and files feed which. They are sorted into sources, targets and intermediates by sqllineage's rules. */
public final class TableGraph {
    public record Link(Dataset source, Dataset target) {}

    private static final class Vertex {
        final Set<Dataset> inputs = new LinkedHashSet<>();
        final Set<Dataset> outputs = new LinkedHashSet<>();

        /** A statement reads it and writes nothing. */
        boolean queried;

        /** A statement writes it and reads nothing. */
        boolean filled;

        /** One statement exchanges its rows with another table's. */
        boolean swapped;

        boolean isAlone() {
            return inputs.isEmpty() && outputs.isEmpty();
        }
    }

    private final Map<Dataset, Vertex> vertices = new LinkedHashMap<>();

    private TableGraph() {}

    static TableGraph of(List<StatementLineage> statements) {
        TableGraph graph = new TableGraph();
        for (StatementLineage statement : statements) {
            graph.add(statement);
        }
        return graph;
    }

    /** What is read and never written from elsewhere, and whatever feeds itself. */
    public List<Dataset> sources() {
        List<Dataset> found = new ArrayList<>();
        for (Dataset dataset : all()) {
            Vertex vertex = vertex(dataset);
            if (vertex.queried || feedsItself(dataset) || (vertex.inputs.isEmpty() && !vertex.isAlone())) {
                found.add(dataset);
            }
        }
        return found;
    }

    /** What is written and feeds nothing else, and whatever feeds itself. */
    public List<Dataset> targets() {
        List<Dataset> found = new ArrayList<>();
        for (Dataset dataset : all()) {
            Vertex vertex = vertex(dataset);
            if (vertex.filled || feedsItself(dataset) || (vertex.outputs.isEmpty() && !vertex.isAlone())) {
                found.add(dataset);
            }
        }
        return found;
    }

    public List<Dataset> intermediates() {
        List<Dataset> found = new ArrayList<>();
        for (Dataset dataset : all()) {
            Vertex vertex = vertex(dataset);
            if (!vertex.inputs.isEmpty() && !vertex.outputs.isEmpty() && !feedsItself(dataset)) {
                found.add(dataset);
            }
        }
        return found;
    }

    /** Every table and file, sorted by name. */
    public List<Dataset> all() {
        List<Dataset> all = new ArrayList<>(vertices.keySet());
        all.sort(null);
        return all;
    }

    public List<Link> links() {
        List<Link> links = new ArrayList<>();
        for (Dataset target : all()) {
            List<Dataset> sources = new ArrayList<>(vertex(target).inputs);
            sources.sort(null);
            for (Dataset source : sources) {
                links.add(new Link(source, target));
            }
        }
        return links;
    }

    TableGraph upstreamPart(TableName table) {
        return among(reached(table, true));
    }

    TableGraph downstreamPart(TableName table) {
        return among(reached(table, false));
    }

    TableGraph among(Collection<Dataset> kept) {
        TableGraph part = new TableGraph();
        for (Dataset dataset : kept) {
            if (vertices.containsKey(dataset)) {
                part.vertex(dataset);
                vertex(dataset).inputs.stream().filter(kept::contains).forEach(source -> part.link(source, dataset));
            }
        }
        part.vertices.forEach((dataset, vertex) -> {
            Vertex whole = vertex(dataset);
            vertex.filled = vertex.isAlone() && (whole.filled || !whole.inputs.isEmpty());
            vertex.queried = vertex.isAlone() && !vertex.filled;
        });
        return part;
    }

    private Set<Dataset> reached(TableName table, boolean upwards) {
        Set<Dataset> seen = new HashSet<>();
        Deque<Dataset> waiting = new ArrayDeque<>();
        vertices.keySet().stream()
                .filter(dataset -> dataset.table().equals(Optional.of(table)))
                .forEach(waiting::add);
        while (!waiting.isEmpty()) {
            Dataset next = waiting.remove();
            if (seen.add(next)) {
                waiting.addAll(upwards ? vertex(next).inputs : vertex(next).outputs);
            }
        }
        return seen;
    }

    private void add(StatementLineage statement) {
        Set<Dataset> onlyRead = new HashSet<>(statement.reads());
        for (StatementLineage.Flow flow : statement.flows()) {
            if (statement.writes().contains(flow.target())) {
                vertex(flow.target()).filled |= flow.sources().isEmpty();
                for (Dataset source : flow.sources()) {
                    link(source, flow.target());
                    onlyRead.remove(source);
                    if (statement.writes().contains(source)
                            && vertex(source).inputs.contains(flow.target())) {
                        vertex(source).swapped = true;
                        vertex(flow.target()).swapped = true;
                    }
                }
            }
        }
        for (Dataset source : onlyRead) {
            vertex(source).queried = true;
        }
        for (Dataset dropped : statement.drops()) {
            if (vertex(dropped).isAlone() && !vertex(dropped).queried) {
                vertices.remove(dropped);
            }
        }
        for (StatementLineage.Rename rename : statement.renames()) {
            rename(rename.from(), rename.to());
        }
    }

    private void rename(Dataset from, Dataset to) {
        Vertex old = vertices.remove(from);
        if (old == null) {
            return;
        }
        for (Dataset source : old.inputs) {
            if (source != from) {
                vertex(source).outputs.remove(from);
                link(source, to);
            }
        }
        for (Dataset target : old.outputs) {
            if (target != from) {
                vertex(target).inputs.remove(from);
                link(to, target);
            }
        }
        if (old.filled) {
            vertex(to).filled = true;
        }
    }

    private boolean feedsItself(Dataset dataset) {
        return vertex(dataset).swapped || vertex(dataset).inputs.contains(dataset);
    }

    private void link(Dataset source, Dataset target) {
        vertex(source).outputs.add(target);
        vertex(target).inputs.add(source);
    }

    private Vertex vertex(Dataset dataset) {
        Vertex vertex = vertices.get(dataset);
        if (vertex == null) {
            vertex = new Vertex();
            vertices.put(dataset, vertex);
        }
        return vertex;
    }
}
