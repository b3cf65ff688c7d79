package dev.varve.template;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/** The business date, or hour, of one run. A date is its own midnight. */
public record RunDate(LocalDateTime time) implements Comparable<RunDate> {
    public static RunDate of(LocalDate date) {
        return new RunDate(date.atStartOfDay());
    }

    /** Reads what {@link #toString()} writes. */
    public static RunDate parse(String iso) {
        return iso.contains("T") ? new RunDate(LocalDateTime.parse(iso)) : of(LocalDate.parse(iso));
    }

    public LocalDate date() {
        return time.toLocalDate();
    }

    public RunDate plus(long count, Step step) {
        return new RunDate(time.plus(count, step.unit()));
    }

    public boolean isBefore(RunDate other) {
        return compareTo(other) < 0;
    }

    public boolean isAfter(RunDate other) {
        return compareTo(other) > 0;
    }

    @Override
    public int compareTo(RunDate other) {
        return time.compareTo(other.time);
    }

    /** {@code 2024-02-29}, or {@code 2024-02-29T05:00} after midnight. */
    @Override
    public String toString() {
        return time.toLocalTime().equals(LocalTime.MIDNIGHT) ? date().toString() : time.toString();
    }
}
