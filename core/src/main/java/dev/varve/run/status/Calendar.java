package dev.varve.run.status;

import dev.varve.template.RunDate;
import dev.varve.template.Step;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;

/**
 * Which dates a table has.
 *
 * @param column the one that dates its rows
 * @param days ascending, from its first date to its last or over the range that was asked for
 */
public record Calendar(String table, String column, Step step, List<Day> days) {
    public enum State {
        PRESENT,
        /** Its partition exists, and has no rows. */
        EMPTY,
        MISSING,
        /** The last try at it failed. Older rows may still be there. */
        FAILED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param rows absent where they were not counted */
    public record Day(RunDate date, State state, OptionalLong rows) {}

    public List<RunDate> dates(State state) {
        return days.stream().filter(day -> day.state() == state).map(Day::date).toList();
    }
}
