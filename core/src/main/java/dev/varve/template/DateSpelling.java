package dev.varve.template;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How the business date is written into SQL: as the user typed {@code --from}. */
public final class DateSpelling {
    public static final DateSpelling ISO = new DateSpelling("yyyy-MM-dd");
    public static final DateSpelling COMPACT = new DateSpelling("yyyyMMdd");

    private final String pattern;
    private final DateTimeFormatter formatter;

    /** Planning a folder spells the same dates for every script. Entries are immutable, so threads may race for a slot. */
    private final @Nullable Spelled[] recent = new Spelled[2048];

    private record Spelled(LocalDateTime time, String text) {}

    DateSpelling(String pattern) {
        this.pattern = pattern;
        this.formatter = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
    }

    public String spell(RunDate date) {
        int slot = (date.time().getYear() * 372
                        + date.time().getMonthValue() * 31
                        + date.time().getDayOfMonth())
                & (recent.length - 1);
        Spelled known = recent[slot];
        if (known == null || !known.time().equals(date.time())) {
            known = new Spelled(date.time(), formatter.format(date.time()));
            recent[slot] = known;
        }
        return known.text();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof DateSpelling spelling && pattern.equals(spelling.pattern);
    }

    @Override
    public int hashCode() {
        return pattern.hashCode();
    }

    /** The {@code java.time} pattern. */
    @Override
    public String toString() {
        return pattern;
    }
}
