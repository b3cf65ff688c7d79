package dev.varve.history;

import dev.varve.bind.TableSchema.Column;
import java.util.List;
import java.util.Optional;

/**
 * The one way in which versions are worked out, for any feed and any days.
 *
 * <p>Each key's timeline is the version that held on the eve of the first day, followed by what the source says on each
 * day. A version opens wherever a row differs from the one before it. Those versions are then paired with the ones that
 * the table holds from the first day on, and what differs is the {@link Change}. Nothing that the table holds for the
 * loaded days enters the timeline, so a day loaded twice, late or corrected ends as if it had come once and in order.
 */
record Timeline(SqlText sql, HistoryTable table, Extract source, Day first) {
    /**
     * Defines {@code varve_changes}.
     *
     * @param stored a relation with the table's columns; empty if it has no rows
     * @param observed a query like {@link Extract#rows} that adds {@code varve_until}
     */
    With changes(Optional<String> stored, String observed) {
        With with = With.NOTHING.and("varve_observed", observed);
        if (stored.isEmpty()) {
            return with.and("varve_compared", compared("varve_observed"))
                    .and("varve_versions", versions())
                    .and("varve_changes", allNew());
        }
        return with.and("varve_held", held(stored.get()))
                .and("varve_timeline", timeline())
                .and("varve_compared", compared("varve_timeline"))
                .and("varve_versions", versions())
                .and("varve_paired", paired())
                .and("varve_changes", differences());
    }

    /** A version from before the first day enters the timeline on the eve, whenever it began. */
    private String held(String stored) {
        String start = table.start().day(sql, "");
        return """
                select %s,
                  %s as varve_start,
                  case when %s then %s else %s end as varve_since,
                  %s as varve_until
                from %s t
                where %s""".formatted(
                        columns(),
                        start,
                        table.start().isBefore(sql, "", first),
                        first.plus(-1).date(sql),
                        start,
                        table.end().until(sql, ""),
                        stored,
                        table.isInReach(sql, "", first));
    }

    private String timeline() {
        return """
                select %1$s, varve_since, %2$s as varve_until, 0 as varve_deleted
                from varve_held where varve_since < %2$s
                union all
                select %1$s, varve_since, varve_until, varve_deleted
                from varve_observed""".formatted(columns(), first.date(sql));
    }

    private String compared(String timeline) {
        String order = "partition by " + sql.names(table.keys()) + " order by varve_since";
        return """
                select %1$s, varve_since, varve_deleted,
                  lag(varve_until) over (%2$s) as varve_previous_until,
                  max(varve_until) over (%2$s
                    rows between unbounded preceding and unbounded following) as varve_last_until,
                  case when varve_deleted = lag(varve_deleted) over (%2$s)
                    and (varve_deleted = 1 or %3$s)
                    then 1 else 0 end as varve_same
                from %4$s""".formatted(columns(), order, sameAsPrevious(sql, table.tracked(), order), timeline);
    }

    /** In a snapshot a version ends with its last row, and a key that was away starts anew. */
    private String versions() {
        String order = "partition by " + sql.names(table.keys()) + " order by varve_since";
        boolean snapshot = source.feed() == Feed.SNAPSHOT;
        String until = snapshot
                ? "coalesce(lead(varve_previous_until) over (%s), varve_last_until)".formatted(order)
                : "coalesce(lead(varve_since) over (%s), %s)".formatted(order, sql.forever());
        // Ordered rows that tie and agree are one event delivered twice.
        String twice = source.orderBy().isEmpty() ? " or varve_previous_until > varve_since" : "";
        return """
                select %s, varve_since, varve_deleted,
                  %s as varve_until,
                  case when varve_previous_until > varve_since then 1 else 0 end as varve_twice
                from varve_compared
                where varve_same = 0%s%s""".formatted(columns(), until, snapshot ? " or varve_previous_until < varve_since" : "", twice);
    }

    private String allNew() {
        return """
                select case when varve_twice = 1 then 'duplicate' else 'open' end as varve_change,
                  %s, varve_since as varve_start, varve_until, varve_until as varve_old_until
                from varve_versions
                where varve_deleted = 0 or varve_twice = 1""".formatted(columns());
    }

    /** Side 0 is what the table holds and side 1 what it should. MySQL has no FULL JOIN, so a window pairs them. */
    private String paired() {
        String order = "partition by " + sql.names(table.keys()) + ", varve_since order by varve_side, varve_twice";
        return """
                select %1$s, varve_until,
                  coalesce(lag(varve_start) over (%2$s), varve_start) as varve_start,
                  coalesce(lag(varve_until) over (%2$s), varve_until) as varve_old_until,
                  case
                    when varve_side = 0 and lag(varve_side) over (%2$s) = 0 then 'overlap'
                    when lead(varve_side) over (%2$s) is not null then null
                    when varve_twice = 1 and varve_since >= %4$s then 'duplicate'
                    when varve_side = 0 then 'drop'
                    when lag(varve_side) over (%2$s) is null then 'open'
                    when not (%3$s) then 'correct'
                    when varve_until = lag(varve_until) over (%2$s) then null
                    when varve_until = %5$s then 'reopen'
                    else 'close'
                  end as varve_change
                from (
                  select %1$s, varve_start, varve_since, varve_until, 0 as varve_side, 0 as varve_twice
                  from varve_held
                  union all
                  select %1$s, varve_since as varve_start, varve_since, varve_until, 1 as varve_side, varve_twice
                  from varve_versions where varve_deleted = 0 or varve_twice = 1
                ) sides""".formatted(
                        columns(), order, sameAsPrevious(sql, table.values(), order), first.date(sql), sql.forever());
    }

    private String differences() {
        return """
                select varve_change, %s, varve_start, varve_until, varve_old_until
                from varve_paired
                where varve_change is not null""".formatted(columns());
    }

    private String columns() {
        return sql.names(table.keysAndValues());
    }

    /** Whether a row has the values of the one before it in a window. */
    static String sameAsPrevious(SqlText sql, List<Column> columns, String window) {
        return SqlText.all(columns.stream()
                .map(column -> sql.sameValue(
                        column, sql.name(column), "lag(%s) over (%s)".formatted(sql.name(column), window))));
    }
}
