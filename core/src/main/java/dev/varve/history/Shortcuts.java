package dev.varve.history;

import dev.varve.bind.TableSchema.Column;
import java.util.List;

/** Two ways to hand the {@link Timeline} far fewer rows of plain snapshots, in DuckDB's SQL. Neither decides anything. */
record Shortcuts(SqlText sql, HistoryTable table, Extract source, Days days) {
    /** The days whose presence one BIGINT records. */
    private static final int DAYS_PER_MASK = 60;

    /**
     * One new day: defines {@code varve_moved_from} and {@code varve_moved_to}, the open versions and the source rows that
     * have no equal on the other side. A key with a NULL finds none, and so is always passed on. A duplicate that equals
     * its version is dropped with it, so the caller must check that as many versions end up open as the snapshot has rows.
     */
    With withoutSteadyKeys() {
        String same = SqlText.all(table.tracked().stream()
                .map(column ->
                        sql.sameValue(column, "varve_old." + sql.name(column), "varve_new." + sql.name(column))));
        String moved = """
                select varve_old, varve_new
                from (select *, true as varve_stored from %s where %s) varve_old
                full join %s varve_new on %s
                where varve_stored is null or varve_since is null or not (%s)""".formatted(
                        sql.table(table.name()),
                        table.end().isOpen(sql, ""),
                        SqlText.subquery(source.rows(sql, table, days)),
                        SqlText.all(table.keys().stream()
                                .map(key -> "varve_old.%1$s = varve_new.%1$s".formatted(sql.name(key)))),
                        same);
        return With.NOTHING
                .and("varve_moved", moved)
                .and("varve_moved_from", "select distinct varve_old.* from varve_moved where varve_old.varve_stored")
                .and("varve_moved_to", "select varve_new.* from varve_moved where varve_new.varve_since is not null");
    }

    /** Many days in a row: defines {@code varve_runs}, the days on which each key has each set of tracked values. */
    With runs() {
        List<Column> untracked = table.values().stream()
                .filter(column -> !table.tracked().contains(column))
                .toList();
        StringBuilder firsts = new StringBuilder();
        untracked.forEach(
                column -> firsts.append("arg_min_null(%1$s, varve_since) as %1$s, ".formatted(sql.name(column))));
        String grouped = """
                select %1$s, %2$s%3$s as varve_block,
                  bit_or(1::bigint << ((varve_since - %4$s) %% %5$d)) as varve_mask, count(*) as varve_rows
                from %6$s s
                group by %1$s, varve_block""".formatted(
                        sql.names(identifying()),
                        firsts,
                        block(),
                        days.first().date(sql),
                        DAYS_PER_MASK,
                        SqlText.subquery(source.rows(sql, table, days)));
        return With.NOTHING.and(
                "varve_runs", """
                select *, %s + (varve_block * %d + bit_count((varve_mask & -varve_mask) - 1))::int as varve_since,
                  bit_count(varve_mask) = varve_rows
                    and ((varve_mask + (varve_mask & -varve_mask)) & varve_mask) = 0 as varve_unbroken
                from %s grouped""".formatted(days.first().date(sql), DAYS_PER_MASK, SqlText.subquery(grouped)));
    }

    /** One row for each run. Where values return after a break, or come twice on a day, the source's own rows stand. */
    String observedRuns() {
        return """
                select %1$s, varve_since, 0 as varve_deleted, %2$s as varve_until
                from varve_runs where varve_unbroken
                union all
                select s.*, %3$s as varve_until
                from %4$s s
                semi join (select * exclude (varve_since) from varve_runs where not varve_unbroken) r
                  on %5$s and %6$s = r.varve_block""".formatted(
                        sql.names(table.keysAndValues()),
                        days.after(sql, "(varve_since + varve_rows::int - 1)"),
                        days.after(sql, "varve_since"),
                        SqlText.subquery(source.rows(sql, table, days)),
                        sql.sameKey(identifying(), "s", "r"),
                        block());
    }

    private String block() {
        return "(varve_since - %s) // %d".formatted(days.first().date(sql), DAYS_PER_MASK);
    }

    private List<Column> identifying() {
        return table.keysAndValues().stream()
                .filter(column ->
                        table.keys().contains(column) || table.tracked().contains(column))
                .toList();
    }
}
