package dev.varve.template.scheduler;

import dev.varve.source.Diagnostic;
import dev.varve.source.VarveException;
import dev.varve.template.DateValue;
import dev.varve.template.RunDate;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What stands between Airflow's double braces. The logical date is the business date, in UTC, as in Airflow 2. */
final class Airflow {
    private static final Pattern TOKEN = Pattern.compile("\\s*('[^']*'|\"[^\"]*\"|\\w+|\\S)");
    private static final Map<String, String> FILTERS = Map.of(
            "ds", "yyyy-MM-dd",
            "ds_nodash", "yyyyMMdd",
            "ts", "yyyy-MM-dd'T'HH:mm:ssxxx",
            "ts_nodash", "yyyyMMdd'T'HHmmss",
            "ts_nodash_with_tz", "yyyyMMdd'T'HHmmssxx");
    private static final Map<String, String> FIELDS = Map.of("year", "y", "month", "M", "day", "d", "hour", "H");

    private sealed interface Value {}

    private record Moment(Function<RunDate, ZonedDateTime> time) implements Value {
        Moment then(UnaryOperator<ZonedDateTime> change) {
            return new Moment(time.andThen(change));
        }

        Text formatted(DateTimeFormatter format) {
            return new Text(date -> format.format(time.apply(date)));
        }

        Text formatted(String pattern) {
            return formatted(DateTimeFormatter.ofPattern(pattern, Locale.US));
        }
    }

    private record Text(DateValue value) implements Value {}

    private final String source;
    private final Schedule schedule;
    private final List<String> tokens = new ArrayList<>();
    private int at;

    private Airflow(String source, Schedule schedule) {
        this.source = source;
        this.schedule = schedule;
        for (Matcher token = TOKEN.matcher(source); token.find(); ) {
            tokens.add(token.group(1));
        }
    }

    static DateValue read(String expression, Schedule schedule) {
        Airflow reader = new Airflow(expression, schedule);
        Value value = reader.expression();
        if (reader.at < reader.tokens.size()) {
            throw reader.unsupported();
        }
        return reader.text(value);
    }

    private Value expression() {
        Value value = suffixes(primary());
        while (peek("+") || peek("-")) {
            int sign = next().equals("-") ? -1 : 1;
            String function = dottedName();
            if (!function.endsWith("timedelta") && !function.endsWith("relativedelta")) {
                throw unsupported();
            }
            value = shifted(moment(value), sign);
        }
        return value;
    }

    private Value primary() {
        if (accept("(")) {
            return closed(expression());
        }
        if (peek("macros")) {
            return macro(dottedName());
        }
        String name = next();
        if (name.startsWith("prev_") && name.endsWith("_success")) {
            throw new VarveException(Diagnostic.error(
                    "date-expression", "`" + name + "` depends on Airflow's run history, not on the date"));
        }
        return variable(name);
    }

    private Value variable(String name) {
        Moment logical = new Moment(date -> schedule.start(date).atZone(ZoneOffset.UTC));
        String prefix = name.substring(0, name.indexOf('_') + 1);
        ChronoUnit interval = schedule.step().unit();
        Moment moved = switch (prefix) {
            case "prev_" -> logical.then(time -> time.minus(1, interval));
            case "next_" -> logical.then(time -> time.plus(1, interval));
            case "yesterday_" -> logical.then(time -> time.minusDays(1));
            case "tomorrow_" -> logical.then(time -> time.plusDays(1));
            default -> logical;
        };
        String base = moved == logical ? name : name.substring(prefix.length());
        return switch (base) {
            case "logical_date", "execution_date", "data_interval_start" -> moved;
            case "data_interval_end" -> moved.then(time -> time.plus(1, interval));
            default -> moved.formatted(known(FILTERS, base));
        };
    }

    private Value macro(String name) {
        expect("(");
        DateValue input = text(expression());
        expect(",");
        if (name.equals("macros.ds_add")) {
            long days = number();
            return closed(new Text(
                    date -> LocalDate.parse(input.on(date)).plusDays(days).toString()));
        }
        if (!name.equals("macros.ds_format")) {
            throw unsupported();
        }
        DateTimeFormatter from = Strftime.formatter(string());
        expect(",");
        DateTimeFormatter to = Strftime.formatter(string());
        return closed(new Text(date -> {
            TemporalAccessor time = from.parseBest(input.on(date), LocalDateTime::from, LocalDate::from);
            return to.format(time instanceof LocalDate day ? day.atStartOfDay() : time);
        }));
    }

    private Value suffixes(Value start) {
        Value value = start;
        while (true) {
            if (accept("|") || accept(".")) {
                String name = next();
                value = name.equals("replace") && value instanceof Text text
                        ? replaced(text)
                        : member(moment(value), name);
            } else if (accept("[")) {
                value = sliced(text(value));
            } else {
                return value;
            }
        }
    }

    private Value member(Moment moment, String name) {
        if (FILTERS.containsKey(name) || FIELDS.containsKey(name)) {
            return moment.formatted(known(FILTERS.containsKey(name) ? FILTERS : FIELDS, name));
        }
        if (name.equals("add") || name.equals("subtract")) {
            return shifted(moment, name.equals("add") ? 1 : -1);
        }
        expect("(");
        return closed(
                switch (name) {
                    case "strftime" -> moment.formatted(Strftime.formatter(string()));
                    case "date", "to_date_string" -> moment.formatted("yyyy-MM-dd");
                    case "to_datetime_string" -> moment.formatted("yyyy-MM-dd HH:mm:ss");
                    case "isoformat" -> member(moment, "ts");
                    case "in_timezone", "in_tz" -> inZone(moment, ZoneId.of(string()));
                    case "start_of" -> startOf(moment, string());
                    case "replace" -> withDay(moment);
                    default -> throw unsupported();
                });
    }

    private static Moment inZone(Moment moment, ZoneId zone) {
        return moment.then(time -> time.withZoneSameInstant(zone));
    }

    private Moment startOf(Moment moment, String period) {
        Moment midnight = moment.then(time -> time.truncatedTo(ChronoUnit.DAYS));
        return switch (period) {
            case "day" -> midnight;
            case "week" -> midnight.then(time -> time.with(DayOfWeek.MONDAY));
            case "month" -> midnight.then(time -> time.withDayOfMonth(1));
            case "year" -> midnight.then(time -> time.withDayOfYear(1));
            default -> throw unsupported();
        };
    }

    private Moment withDay(Moment moment) {
        expect("day");
        expect("=");
        int day = (int) number();
        return moment.then(time -> time.withDayOfMonth(day));
    }

    /** Arguments such as {@code (days=1, hours=2)}; a bare number counts days. */
    private Moment shifted(Moment start, int sign) {
        Moment moment = start;
        expect("(");
        do {
            boolean named = at + 1 < tokens.size() && tokens.get(at + 1).equals("=");
            ChronoUnit unit = named ? ChronoUnit.valueOf(next().toUpperCase(Locale.ROOT)) : ChronoUnit.DAYS;
            accept("=");
            long amount = sign * number();
            moment = moment.then(time -> time.plus(amount, unit));
        } while (accept(","));
        return closed(moment);
    }

    private Text replaced(Text text) {
        expect("(");
        String from = string();
        expect(",");
        String to = string();
        return closed(new Text(date -> text.value().on(date).replace(from, to)));
    }

    private Text sliced(DateValue text) {
        int from = peek(":") ? 0 : (int) number();
        expect(":");
        int to = peek("]") ? Integer.MAX_VALUE : (int) number();
        expect("]");
        return new Text(date -> {
            String whole = text.on(date);
            int end = to < 0 ? whole.length() + to : Math.min(to, whole.length());
            return whole.substring(from < 0 ? whole.length() + from : from, end);
        });
    }

    private DateValue text(Value value) {
        return value instanceof Text text ? text.value() : text(member(moment(value), "ts"));
    }

    private Moment moment(Value value) {
        if (value instanceof Moment moment) {
            return moment;
        }
        throw unsupported();
    }

    private String known(Map<String, String> patterns, String name) {
        String pattern = patterns.get(name);
        if (pattern == null) {
            throw unsupported();
        }
        return pattern;
    }

    private String dottedName() {
        StringBuilder name = new StringBuilder(next());
        while (accept(".")) {
            name.append('.').append(next());
        }
        return name.toString();
    }

    private long number() {
        return accept("-") ? -number() : Offsets.evaluate(next());
    }

    private String string() {
        String token = next();
        if (!token.matches("(['\"])[^'\"`\\\\]*\\1")) {
            throw unsupported();
        }
        return token.substring(1, token.length() - 1);
    }

    private <T extends Value> T closed(T value) {
        expect(")");
        return value;
    }

    private boolean peek(String token) {
        return at < tokens.size() && tokens.get(at).equals(token);
    }

    private boolean accept(String token) {
        boolean found = peek(token);
        at += found ? 1 : 0;
        return found;
    }

    private void expect(String token) {
        if (!accept(token)) {
            throw unsupported();
        }
    }

    private String next() {
        if (at == tokens.size()) {
            throw unsupported();
        }
        return tokens.get(at++);
    }

    private VarveException unsupported() {
        return new VarveException(Diagnostic.error("date-expression", "cannot read the template `{{ " + source + " }}`")
                .help("write it with ds, logical_date, data_interval_end, macros.ds_add or macros.ds_format"));
    }
}
