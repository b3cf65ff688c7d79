package dev.varve.report.page;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the page shows, as it is written into it. {@code js/model.js} reads it. Scripts, tables and columns
 * are referred to by their position in these lists, and {@link #NONE} refers to none.
 */
record PageData(
        int version,
        String title,
        int files,
        List<ScriptText> scripts,
        List<Table> tables,
        List<Flow> flows,
        List<Link> links,
        List<Finding> findings,
        @Nullable Steps plan,
        @Nullable Reruns impact,
        @Nullable Stored warehouse,
        @Nullable Paste paste) {
    static final int VERSION = 1;
    static final int NONE = -1;

    record ScriptText(String name, String text) {}

    /** Offsets count UTF-16 units, as both Java and JavaScript do. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Place(int script, int start, int end) {}

    /** {@code name} starts with the database and a dot. It is {@code declared} if a schema lists its columns. */
    record Table(
            String name,
            String database,
            String comment,
            boolean declared,
            List<TableColumn> columns,
            List<Place> writes) {}

    record TableColumn(String name, String type, String comment, boolean partition) {}

    /** {@code window} says which dates of one table a date of the other reads, or is empty. */
    record Flow(int from, int to, String window) {}

    /** Written as an array, as places are, since a large warehouse has a hundred thousand. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    record Link(int from, int fromColumn, int to, int toColumn, String role, List<Place> places) {}

    record Finding(
            String code,
            String severity,
            String message,
            List<String> help,
            @Nullable Place place) {}

    record Steps(String range, List<Step> steps, List<Finding> warnings) {
        record Step(
                int script,
                String mode,
                String from,
                String to,
                int dates,
                int statements,
                String reason,
                String sql) {}
    }

    /** {@code dates} are the grid's columns. */
    record Reruns(
            String changed, List<String> changedDates, List<String> dates, List<Rerun> reruns, List<Finding> notes) {
        record Rerun(int script, List<String> dates, String reason, boolean exact) {}
    }

    record Stored(List<TableDays> calendars, List<PastRun> runs) {
        record TableDays(String table, List<Day> days) {}

        record Day(String date, String state, @Nullable Long rows) {}

        /** {@code started} is in milliseconds since 1970, for the reader's browser to show in its own zone. */
        record PastRun(
                long started,
                String command,
                String subject,
                String dates,
                String outcome,
                @Nullable Long rows) {}
    }

    record Paste(String sql, String dialect, List<String> dialects) {}
}
