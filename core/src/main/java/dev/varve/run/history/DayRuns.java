package dev.varve.run.history;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** A set of days written as its runs: {@code 2024-03-01..2024-03-04}, {@code 2024-03-09}. */
final class DayRuns {
    private static final String THROUGH = "..";
    private static final int NAMED = 12;

    private DayRuns() {}

    static List<String> of(NavigableSet<LocalDate> days) {
        List<String> runs = new ArrayList<>();
        for (LocalDate first : days) {
            if (!days.contains(first.minusDays(1))) {
                LocalDate last = first;
                while (days.contains(last.plusDays(1))) {
                    last = last.plusDays(1);
                }
                runs.add(first.equals(last) ? first.toString() : first + THROUGH + last);
            }
        }
        return runs;
    }

    static NavigableSet<LocalDate> parse(List<String> runs) {
        NavigableSet<LocalDate> days = new TreeSet<>();
        for (String run : runs) {
            int dots = run.indexOf(THROUGH);
            LocalDate first = LocalDate.parse(dots < 0 ? run : run.substring(0, dots));
            LocalDate last = dots < 0 ? first : LocalDate.parse(run.substring(dots + THROUGH.length()));
            first.datesUntil(last.plusDays(1)).forEach(days::add);
        }
        return days;
    }

    /** For a message. A few days are named one by one. */
    static String describe(NavigableSet<LocalDate> days) {
        List<String> parts =
                days.size() <= NAMED ? days.stream().map(LocalDate::toString).toList() : of(days);
        return parts.size() <= NAMED
                ? String.join(", ", parts)
                : String.join(", ", parts.subList(0, NAMED)) + " and more, up to " + days.last();
    }
}
