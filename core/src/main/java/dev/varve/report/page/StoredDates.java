package dev.varve.report.page;

import dev.varve.run.status.Calendar;
import dev.varve.run.status.Status;
import dev.varve.template.RunDate;
import java.util.Comparator;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A warehouse's calendars, and its latest runs, as the page shows them. */
final class StoredDates {
    private static final int MAX_RUNS = 100;

    private StoredDates() {}

    static PageData.Stored of(Status status, ScriptTexts texts) {
        return new PageData.Stored(
                status.tables().stream()
                        .filter(table -> !table.days().isEmpty())
                        .map(StoredDates::days)
                        .toList(),
                status.runs().stream()
                        .sorted(Comparator.comparing(Status.Run::number).reversed())
                        .limit(MAX_RUNS)
                        .map(run -> run(run, texts))
                        .toList());
    }

    private static PageData.Stored.TableDays days(Calendar calendar) {
        return new PageData.Stored.TableDays(
                calendar.table(),
                calendar.days().stream()
                        .map(day -> new PageData.Stored.Day(
                                day.date().toString(), day.state().toString(), boxed(day.rows())))
                        .toList());
    }

    private static PageData.Stored.PastRun run(Status.Run run, ScriptTexts texts) {
        return new PageData.Stored.PastRun(
                run.started().toEpochMilli(),
                run.command(),
                // A run may have been started from anywhere, and the way there is not for a page that gets mailed.
                texts.message(run.subject()).replaceAll("(?<!\\S)/\\S*/", ""),
                run.range().stream().map(RunDate::toString).distinct().collect(Collectors.joining(" .. ")),
                run.outcome(),
                boxed(run.rows()));
    }

    private static @Nullable Long boxed(OptionalLong count) {
        return count.isPresent() ? count.getAsLong() : null;
    }
}
