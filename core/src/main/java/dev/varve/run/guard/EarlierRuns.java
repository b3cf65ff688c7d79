package dev.varve.run.guard;

import dev.varve.bind.TableName;
import dev.varve.run.journal.Entry.Event;
import dev.varve.run.journal.Journal;
import dev.varve.run.journal.PastRun;
import dev.varve.run.task.Task;
import dev.varve.template.RunDate;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The dates for which the journal has seen a script write rows. It is read only if a guard asks. */
public record EarlierRuns(Journal journal, List<PastRun> runs) {
    Set<RunDate> datesOf(Task script, TableName table) {
        return runs.stream()
                .filter(run -> run.start().tables().contains(table.toString()))
                .flatMap(run -> journal.entries(run).stream())
                .filter(entry -> entry.event() == Event.DONE && entry.subject().equals(script.subject()))
                .flatMap(entry -> entry.dates().stream())
                .collect(Collectors.toSet());
    }
}
