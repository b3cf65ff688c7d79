package dev.varve.run.guard;

import dev.varve.bind.TableName;
import dev.varve.footprint.Access;
import dev.varve.footprint.Footprint;
import dev.varve.footprint.Interval;
import dev.varve.run.probe.Queries;
import dev.varve.run.task.Task;
import dev.varve.source.Diagnostic;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Sql;
import dev.varve.template.DateRange;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Refuses dates that are spelled unlike a table's own. Read that way they match nothing, so good results would be
 * overwritten with empty ones; written that way they start a second copy of each day.
 */
record Spelling(Inspection run) {
    private static final Pattern DATE = Pattern.compile("[12]\\d{3}([-/]?)[01]\\d(\\1[0-3]\\d.*)?");

    List<Diagnostic> refusals() {
        List<Diagnostic> refusals = new ArrayList<>();
        for (Task script : run.scripts()) {
            script.accesses().stream()
                    .filter(access -> !script.isWorking(access))
                    .flatMap(access ->
                            access.datedColumns().stream().flatMap(column -> check(script, access, column).stream()))
                    .findFirst()
                    .ifPresent(refusals::add);
        }
        return refusals;
    }

    private Optional<Diagnostic> check(Task script, Access access, String column) {
        Footprint first = script.on(access, script.step().from());
        Optional<String> used = first.region().boxes().stream()
                .flatMap(box -> Optional.ofNullable(box.columns().get(column)).stream())
                .map(interval -> Interval.keyOf(interval.hasEnd() ? interval.end() : interval.low()))
                .filter(DATE.asMatchPredicate())
                .findFirst();
        if (used.isEmpty()) {
            return Optional.empty();
        }
        List<String> stored = values(first, column).stream()
                .filter(DATE.asMatchPredicate())
                .sorted()
                .toList();
        if (stored.isEmpty()
                || stored.stream().anyMatch(value -> separator(value).equals(separator(used.get())))) {
            return Optional.empty();
        }
        String example = stored.get(stored.size() - 1);
        String separator = separator(example);
        String from = DateTimeFormatter.ofPattern("yyyy" + separator + "MM" + separator + "dd", Locale.ROOT)
                .format(run.range().from().date());
        boolean typedSo = run.range().spell(run.range().from()).startsWith(from);
        return Optional.of(Diagnostic.error(
                        "date-spelling",
                        first.table() + " spells " + column + " as " + example + ", but this run would "
                                + (access.kind().writes() ? "write " : "look for ") + used.get())
                .at(access.span())
                .help(
                        typedSo
                                ? "the script or a parameter changes the date's spelling; make it match the table's"
                                : "type the dates as the table has them: --from " + from));
    }

    /** A plain column is looked at only where it is written: that takes a scan. */
    private List<String> values(Footprint footprint, String column) {
        TableName table = footprint.table();
        if (run.partitionColumns(table).contains(column)) {
            return run.partitions(table).stream()
                    .map(partition -> partition.values().getOrDefault(column, ""))
                    .toList();
        }
        boolean isText = run.schema(table)
                .flatMap(schema -> schema.column(column))
                .filter(found -> found.type().isText())
                .isPresent();
        if (!isText || !footprint.kind().writes() || !run.mayHoldRows(table)) {
            return List.of();
        }
        Query distinct = Queries.select(List.of(Queries.column(column)), Sql.table(table.ref(), null))
                .withDistinct(true);
        return Queries.rows(run.warehouse(), Queries.limit(distinct, DateRange.MAX_DATES)).stream()
                .map(row -> Objects.toString(row.get(0), ""))
                .toList();
    }

    private static String separator(String date) {
        char fifth = date.charAt("yyyy".length());
        return Character.isDigit(fifth) ? "" : String.valueOf(fifth);
    }
}
