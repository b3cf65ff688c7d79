package dev.varve.template;

import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** How far apart a script's runs are. */
public enum Step {
    HOUR(ChronoUnit.HOURS),
    DAY(ChronoUnit.DAYS),
    WEEK(ChronoUnit.WEEKS),
    MONTH(ChronoUnit.MONTHS);

    private final ChronoUnit unit;

    Step(ChronoUnit unit) {
        this.unit = unit;
    }

    public ChronoUnit unit() {
        return unit;
    }

    /** The start of the hour, day, week (a Monday) or month that holds the date. */
    public RunDate startOf(RunDate date) {
        LocalDateTime midnight = date.date().atStartOfDay();
        return new RunDate(
                switch (this) {
                    case HOUR -> date.time();
                    case DAY -> midnight;
                    case WEEK -> midnight.with(DayOfWeek.MONDAY);
                    case MONTH -> midnight.withDayOfMonth(1);
                });
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
