package dev.varve.template.shell;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjuster;
import java.time.temporal.TemporalAdjusters;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The argument of GNU {@code date -d}: a date, a time and relative items, in any order. */
final class GnuDate {
    private static final Pattern ITEM = Pattern.compile("\\s*(?:"
            + "(?<year>\\d{4})(?<mark>[-/]?)(?<month>\\d\\d|\\d(?=[-/]))\\k<mark>(?<day>\\d\\d?)(?!\\d)t?"
            + "|(?:(?:[-+]\\s*(?=[-+]))*(?<count>[-+]?\\s*\\d+|last|next|this)\\s*)?(?<unit>year|month|fortnight|week|day|hour|min(?:ute)?|sec(?:ond)?)s?(?<ago>\\s+ago)?"
            + "|(?<hour>\\d\\d?)(?::(?<minute>\\d\\d)(?::(?<second>\\d\\d))?(?!\\s*[-+]|[:\\d])|(?![:\\d]))"
            + "|(?<word>yesterday|tomorrow|today|now)"
            + "|(?:(?<which>last|next|this)[\\s-]+)?(?<weekday>mon|tue|wed|thu|fri|sat|sun)[a-z]*"
            + "|@(?<epoch>\\d+))\\s*");

    private Optional<LocalDate> date = Optional.empty();
    private Optional<LocalTime> time = Optional.empty();
    private Optional<TemporalAdjuster> weekday = Optional.empty();
    private long months;
    private long seconds;

    private GnuDate(String text) {
        Matcher item = ITEM.matcher(text.toLowerCase(Locale.ROOT));
        for (int at = 0; at < text.length(); at = item.end()) {
            if (!item.region(at, text.length()).lookingAt()) {
                // Also "05:00 -1 day", in which GNU date takes the -1 for a time zone and then adds a day.
                throw new DateTimeException("date -d '" + text + "'");
            }
            read(item);
        }
    }

    static boolean usesClock(String text) {
        return new GnuDate(text.strip()).date.isEmpty();
    }

    static LocalDateTime parse(String text, LocalDateTime now) {
        GnuDate items = new GnuDate(text.strip());
        boolean midnight = items.date.isPresent() || items.weekday.isPresent();
        LocalDate day = items.date.orElseGet(
                () -> items.weekday.map(now.toLocalDate()::with).orElse(now.toLocalDate()));
        // Months overflow instead of clamping: 03-31 less a month is 02-31, which is 03-02.
        return day.withDayOfMonth(1)
                .plusMonths(items.months)
                .plusDays(day.getDayOfMonth() - 1L)
                .atTime(items.time.orElse(midnight ? LocalTime.MIDNIGHT : now.toLocalTime()))
                .plusSeconds(items.seconds);
    }

    private void read(Matcher item) {
        if (item.group("year") != null) {
            date = Optional.of(LocalDate.of(number(item, "year"), number(item, "month"), number(item, "day")));
        } else if (item.group("unit") != null) {
            move(count(item.group("count")) * (item.group("ago") == null ? 1 : -1), item.group("unit"));
        } else if (item.group("hour") != null) {
            time = Optional.of(LocalTime.of(number(item, "hour"), number(item, "minute"), number(item, "second")));
        } else if (item.group("word") != null) {
            move(
                    item.group("word").equals("yesterday")
                            ? -1
                            : item.group("word").equals("tomorrow") ? 1 : 0,
                    "day");
        } else if (item.group("weekday") != null) {
            DayOfWeek day = DayOfWeek.of("montuewedthufrisatsun".indexOf(item.group("weekday")) / 3 + 1);
            long which = item.group("which") == null ? 0 : count(item.group("which"));
            weekday = Optional.of(
                    which < 0
                            ? TemporalAdjusters.previous(day)
                            : which > 0 ? TemporalAdjusters.next(day) : TemporalAdjusters.nextOrSame(day));
        } else {
            Instant instant = Instant.ofEpochSecond(Long.parseLong(item.group("epoch")));
            date = Optional.of(LocalDate.ofInstant(instant, ZoneId.systemDefault()));
            time = Optional.of(LocalTime.ofInstant(instant, ZoneId.systemDefault()));
        }
    }

    private void move(long count, String unit) {
        switch (unit) {
            case "year" -> months += 12 * count;
            case "month" -> months += count;
            case "fortnight" -> seconds += 14 * 86_400 * count;
            case "week" -> seconds += 7 * 86_400 * count;
            case "day" -> seconds += 86_400 * count;
            case "hour" -> seconds += 3_600 * count;
            case "min", "minute" -> seconds += 60 * count;
            default -> seconds += count;
        }
    }

    private static long count(@Nullable String written) {
        return switch (written == null ? "next" : written) {
            case "last" -> -1;
            case "this" -> 0;
            case "next" -> 1;
            default -> Long.parseLong(String.valueOf(written).replaceAll("\\s", ""));
        };
    }

    private static int number(Matcher item, String group) {
        return item.group(group) == null ? 0 : Integer.parseInt(item.group(group));
    }
}
