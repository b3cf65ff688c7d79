package dev.varve.run.guard;

import dev.varve.bind.Binding;
import dev.varve.bind.TableName;
import dev.varve.bind.TableSchema;
import dev.varve.footprint.Access;
import dev.varve.footprint.BoundStatement;
import dev.varve.footprint.Footprint;
import dev.varve.run.probe.Slice;
import dev.varve.run.task.Task;
import dev.varve.source.Diagnostic;
import dev.varve.source.Words;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.Statement;
import dev.varve.syntax.tree.Walk;
import dev.varve.template.RunDate;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Refuses to put an old date's result into a table that has no date. That would rewind a table of the latest state, and
 * corrupt a history table that the script keeps.
 */
record RewoundTable(Inspection run, Supplier<LocalDate> today) {
    /** 9999 in any spelling, or another date too far off to be real, such as 2999-12-31 or 4712-12-31. */
    private static final String OPEN_END = "9999.*|(2999|[3-9]\\d{3})-?\\d\\d-?\\d\\d";

    List<Diagnostic> refusals() {
        List<Diagnostic> refusals = new ArrayList<>();
        for (Task script : run.scripts()) {

            Set<TableName> seen = new HashSet<>();
            for (Access write : script.outputs()) {

                if (seen.add(write.table()) && !run.continues(script, write) && !keepsItsRows(script, write)) {
                    undated(script, write)
                            .filter(slice -> endsBeforeYesterday(script))
                            .flatMap(slice -> refusal(script, write, slice))
                            .ifPresent(refusals::add);
                }
            }
        }
        return refusals;
    }

    /** A monthly script is up to date while its last month reaches yesterday. */
    private boolean endsBeforeYesterday(Task script) {
        RunDate next = script.step()
                .to()
                .plus(1, script.script().step().orElse(run.range().step()));
        return next.date().isBefore(today.get());
    }

    /** The rows that the write replaces whatever the date. */
    private Optional<Slice> undated(Task script, Access write) {
        if (write.hasDatedName() || !write.datedColumns().isEmpty()) {
            return Optional.empty();
        }
        Footprint written = script.on(write, script.step().to());
        boolean fixedPartition = !run.partitionColumns(write.table()).isEmpty()
                && written.region().exact()
                && written.region().partitions().isPresent();
        if (write.kind().clears() && (write.isWhole() || fixedPartition)) {
            return Optional.of(Slice.of(written));
        }
        if (write.kind() != Footprint.Kind.DYNAMIC_OVERWRITE) {
            return Optional.empty();
        }
        return fixedPartition ? Optional.of(Slice.of(written)) : openPartition(script, write);
    }

    /** A history table that is partitioned by end date has its current rows in a partition such as 9999-12-31. */
    private Optional<Slice> openPartition(Task script, Access write) {
        return script.accesses().stream()
                .filter(read -> !read.kind().writes() && read.table().equals(write.table()))
                .map(read -> Slice.of(script.on(read, script.step().to())))
                .filter(slice -> slice.partition()
                        .filter(partition -> run.partitionColumns(write.table()).stream()
                                .anyMatch(column -> partition
                                        .values()
                                        .getOrDefault(column, "")
                                        .matches(OPEN_END)))
                        .isPresent())
                .findFirst();
    }

    /** The usual way to add a day to a plain table: {@code SELECT * FROM t WHERE dt <> day UNION ALL the day's rows}. */
    private static boolean keepsItsRows(Task script, Access write) {
        long reads = script.accesses().stream()
                .filter(read -> !read.kind().writes() && read.table().equals(write.table()))
                .count();
        BoundStatement bound = script.statement(write.statement());
        return reads == 1
                && bound.statement() instanceof Statement.Insert insert
                && Walk.all(insert.query(), Query.SetOperation.class).stream()
                        .filter(union -> union.operator() == Query.SetOperation.Operator.UNION)
                        .flatMap(union -> union.branches().stream())
                        .anyMatch(branch -> copies(branch, write.table(), bound.binding()));
    }

    private static boolean copies(Query branch, TableName table, Binding binding) {
        return branch instanceof Query.Select select
                && select.groupBy() == null
                && select.from() instanceof Relation.Table from
                && binding.table(from).equals(Optional.of(table))
                && select.items().stream()
                        .allMatch(item -> item.expr() instanceof Expr.Column || item.expr() instanceof Expr.Star);
    }

    private Optional<Diagnostic> refusal(Task script, Access write, Slice slice) {
        boolean isView = run.schema(slice.table()).map(TableSchema::view).isPresent();
        long rows = isView ? 0 : slice.count(run.warehouse());
        return rows == 0
                ? Optional.empty()
                : Optional.of(Diagnostic.error(
                                "data-loss",
                                slice + " has no date, and its " + Words.count(rows, "row")
                                        + " would be replaced by the result for "
                                        + script.step().to() + ", which is before yesterday")
                        .label(write.span(), "every date overwrites this")
                        .help("end the range at " + today.get().minusDays(1)
                                + ", or leave the script out with --exclude"));
    }
}
