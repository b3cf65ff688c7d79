package dev.varve.plan;

import dev.varve.fuse.days.Fanout;
import dev.varve.source.Span;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.SelectItem;
import dev.varve.syntax.tree.Sql;
import java.util.List;

/**
 * How much a fused step repeats for each date, in rows of a plain join to the dates. Tables are taken to span the range.
 * Only the embedded warehouse is asked: a server's statements start so slowly that fusing wins whatever the sizes.
 */
record Workload(Destination destination) {
    /** Measured on DuckDB: a repeated row costs about 25 ns more than in the loop, and fusing saves about 5 ms a date. */
    static final long BREAK_EVEN = 200_000;

    /** A repeated group costs more, since so many groups fall out of the processor's cache. */
    private static final int GROUP_WEIGHT = 6;

    private static final int SAMPLE = 100_000;

    long perDate(PlanStep.Fused step) {
        return step.fusion().fanouts().stream()
                .filter(fanout -> destination.catalog().table(fanout.table()).isPresent())
                .mapToLong(fanout -> perDate(fanout, step.dates().size()))
                .sum();
    }

    private long perDate(Fanout fanout, int dates) {
        Relation table = Sql.table(fanout.table().ref(), null);
        long rows = count(table) * fanout.reach() / dates;
        if (fanout.keys().isEmpty() || rows * GROUP_WEIGHT <= BREAK_EVEN) {
            return rows;
        }
        List<SelectItem> keys = fanout.keys().get().stream()
                .map(key -> SelectItem.of(Sql.column(Name.quoted(key))))
                .toList();
        Query sample = new Query.Ordered(
                Span.NONE, Query.Select.of(keys, table), List.of(), List.of(), List.of(), Sql.number(SAMPLE), null);
        long groups = keys.isEmpty()
                ? 1
                : count(Sql.derived(
                        Query.Select.of(List.of(SelectItem.of(Sql.STAR)), Sql.derived(sample, "sample"))
                                .withDistinct(true),
                        "groups"));
        // Grouping that shrinks the rows by that weight pays for itself.
        return groups * fanout.reach() * GROUP_WEIGHT <= rows
                ? 0
                : Math.min(rows, groups * fanout.reach()) * GROUP_WEIGHT;
    }

    private long count(Relation rows) {
        return destination
                .number()
                .applyAsLong(Query.Select.of(List.of(SelectItem.of(Sql.call("count", Sql.STAR))), rows));
    }
}
