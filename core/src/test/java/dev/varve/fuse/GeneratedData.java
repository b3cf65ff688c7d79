package dev.varve.fuse;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Small tables with NULLs, duplicates, empty days, inverted intervals and stale partitions, around the end of February. */
record GeneratedData(Dice dice) {
    static final LocalDate FIRST_DAY = LocalDate.of(2024, 2, 20);
    static final int DAYS = 17;

    static final String SOURCES = """
create table facts (k string, u bigint, v decimal(12,2), x double, ts timestamp, made string, tags string, ymd int) partitioned by (dt string);
create table dim (k string, u bigint, v decimal(12,2));
create table hist (k string, u bigint, v decimal(12,2), opened string, closed string);
""";

    /** Each target, with old rows inside the range, also on the empty day, and outside it. */
    static final Map<String, String> TARGETS = Map.of(
            "by_day", """
create table by_day (k string, u bigint, v decimal(20,2)) partitioned by (dt string);
insert into table by_day partition (dt) values ('old', 1, 1, '2024-02-10'), ('old', 2, 2, '2024-02-27'),
  ('old', 3, 3, '2024-03-01'), ('old', 4, 4, '2024-03-20');
""",
            "by_key", """
create table by_key (u bigint, v decimal(20,2)) partitioned by (dt string, k string);
insert into table by_key partition (dt, k) values (1, 1, '2024-02-10', 'a'), (2, 2, '2024-02-28', 'old'),
  (3, 3, '2024-02-28', 'a'), (4, 4, '2024-03-01', 'a');
""",
            "by_source", """
create table by_source (k string, u bigint, v decimal(20,2)) partitioned by (src string, ymd string);
insert into table by_source partition (src, ymd) values ('old', 1, 1, 'app', '20240301'),
  ('old', 2, 2, 'web', '20240301');
""",
            "appended", "create table appended (k string, u bigint, v decimal(20,2), dt string);",
            "staging", "create table staging (k string, u int, v decimal(20,1));",
            "scratch", "");

    String sources() {
        String facts = rows(30 + dice.below(40), () -> {
            int offset = dice.below(DAYS);
            // The 1st of March, and one more day that varies, have no rows.
            LocalDate day = FIRST_DAY.plusDays(offset == 10 || offset == dice.below(DAYS) ? 5 : offset);
            String moment = "'" + day.plusDays(dice.below(3) - 1L) + " "
                    + dice.pick("00:00:00", "09:30:00", "12:00:00", "23:59:59") + "'";
            return String.join(
                    ", ",
                    common(),
                    dice.orNull(dice.pick("1e0", "2.5e0", "-4e0", "8e0")),
                    "cast(" + dice.orNull(moment) + " as timestamp)",
                    dice.orNull(moment),
                    dice.orNull(dice.pick("''", "'a'", "'a,b'", "'b,c,b'")),
                    day.toString().replace("-", ""),
                    "'" + day + "'");
        });
        String history = rows(
                14,
                () -> common() + ", " + dice.orNull(someDay()) + ", "
                        + dice.orNull(dice.oneIn(3) ? dice.pick("'9999-12-31'", "'9999-99-99'") : someDay()));
        return SOURCES + "insert into table facts partition (dt) values " + facts + ";\ninsert into table dim values "
                + rows(6, this::common) + ";\ninsert into table hist values " + history + ";\n";
    }

    private String common() {
        return dice.orNull(dice.pick("'a'", "'b'", "'c'", "'东'")) + ", "
                + dice.orNull(String.valueOf(1 + dice.below(5))) + ", "
                + dice.orNull(dice.pick("0.00", "1.25", "3.10", "-2.05", "40.00"));
    }

    private String someDay() {
        return "'" + FIRST_DAY.plusDays(dice.below(DAYS)) + "'";
    }

    private String rows(int count, Supplier<String> row) {
        List<String> rows = new ArrayList<>();
        while (rows.size() < count) {
            rows.add(!rows.isEmpty() && dice.oneIn(10) ? rows.get(rows.size() - 1) : "(" + row.get() + ")");
        }
        return String.join(", ", rows);
    }
}
