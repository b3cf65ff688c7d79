package dev.varve.run.history;

import dev.varve.history.Change;
import dev.varve.source.Diagnostic;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/**
 * What a load or a rollback did, or would do.
 *
 * @param days those that were loaded, or undone
 * @param replayed later days that were loaded again because an earlier one came
 * @param changes how many versions each change befell
 */
public record Outcome(
        String table,
        List<LocalDate> days,
        List<LocalDate> replayed,
        Map<Change, Long> changes,
        List<Diagnostic> notes) {}
