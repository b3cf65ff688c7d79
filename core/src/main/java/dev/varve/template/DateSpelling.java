package dev.varve.template;

import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** How the business date is written into SQL: as the user typed {@code --from}. */
public final class DateSpelling {
    public static final DateSpelling ISO = new DateSpelling("yyyy-MM-dd");
    public static final DateSpelling COMPACT = new DateSpelling("yyyyMMdd");

    private final String pattern;
    private final DateTimeFormatter formatter;

    DateSpelling(String pattern) {
        this.pattern = pattern;
        this.formatter = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
    }

    public String spell(RunDate date) {
        return formatter.format(date.time());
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
