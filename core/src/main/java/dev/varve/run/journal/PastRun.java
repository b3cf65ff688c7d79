package dev.varve.run.journal;

import java.util.Optional;

/**
 * One attempt at a command.
 *
 * @param number counts the runs on this warehouse from 1
 * @param end absent while the run is going, and if it was killed
 */
public record PastRun(long number, Entry start, Optional<Entry> end) {
    public boolean isFinished() {
        return end.filter(entry -> entry.event() == Entry.Event.FINISHED).isPresent();
    }
}
