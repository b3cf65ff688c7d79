package dev.varve.report.export;

import dev.varve.lineage.ColumnPairs;
import dev.varve.lineage.ColumnPaths;
import dev.varve.lineage.Dataset;
import dev.varve.lineage.Edge;
import dev.varve.lineage.Lineage;
import dev.varve.lineage.TableGraph;
import dev.varve.source.Spreadsheets;
import java.io.IOException;
import java.io.Writer;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** One row for each pair of tables, or of first and final columns. */
record LineageCsv(CSVPrinter csv) {
    static void write(Lineage lineage, Detail detail, Writer out) throws IOException {
        LineageCsv writer = new LineageCsv(
                CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get().print(out));
        if (detail.columns()) {
            writer.columns(lineage, detail.indirect());
        } else {
            writer.tables(lineage.tables());
        }
    }

    private void tables(TableGraph tables) throws IOException {
        row("source", "target");
        Set<Dataset> linked = new HashSet<>();
        for (TableGraph.Link link : tables.links()) {
            row(link.source().name(), link.target().name());
            linked.add(link.source());
            linked.add(link.target());
        }
        for (Dataset source : tables.sources()) {
            if (!linked.contains(source)) {
                row(source.name(), null);
            }
        }
        for (Dataset target : tables.targets()) {
            if (!linked.contains(target)) {
                row(null, target.name());
            }
        }
    }

    private void columns(Lineage lineage, boolean indirect) throws IOException {
        row("source", "target", "kind", "expression", "file", "line");
        Set<ColumnPairs.Pair> written = new HashSet<>();
        for (ColumnPaths.Path path : lineage.columns().paths().paths()) {
            boolean constant = path.edges().isEmpty();
            ColumnPairs.Pair pair = new ColumnPairs.Pair(
                    constant ? null : path.source().toString(), path.target().toString());
            if (written.add(pair)) {
                row(
                        pair,
                        constant ? "constant" : "direct",
                        constant ? path.target().inputs() : path.edges());
            }
        }
        for (ColumnPairs.Pair pair : indirect ? lineage.columns().pairs().indirect() : List.<ColumnPairs.Pair>of()) {
            row(pair, "indirect", List.of());
        }
    }

    /** Of the steps between the two, the one that changes the values most is shown. */
    private void row(ColumnPairs.Pair pair, String kind, List<Edge> steps) throws IOException {
        Optional<Edge> shown =
                steps.stream().filter(edge -> edge.span().isKnown()).max(Comparator.comparing(Edge::change));
        row(
                pair.source(),
                pair.target(),
                kind,
                shown.map(Edge::expression).orElse(null),
                shown.map(edge -> edge.span().file().name()).orElse(null),
                shown.map(edge -> String.valueOf(edge.span().line())).orElse(null));
    }

    private void row(@Nullable String... cells) throws IOException {
        for (String cell : cells) {
            csv.print(cell == null ? null : Spreadsheets.asText(cell));
        }
        csv.println();
    }
}
