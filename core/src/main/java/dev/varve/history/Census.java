package dev.varve.history;

import dev.varve.bind.TableSchema.Column;
import dev.varve.syntax.tree.TableRef;
import java.time.LocalDate;
import java.util.List;

/** Queries that count a table's rows by day, before its layout is known. */
public record Census(SqlText sql, TableRef table) {
    /** Each combination of the grouped columns' values, its number of rows, and the least and greatest of each other column. */
    public String values(List<Column> grouped, List<Column> others) {
        StringBuilder ranges = new StringBuilder();
        others.forEach(column -> ranges.append(", min(%1$s), max(%1$s)".formatted(sql.text(sql.name(column)))));
        return "select %s, count(*)%s\nfrom %s\ngroup by %s"
                .formatted(
                        SqlText.list(grouped, column -> sql.text(sql.name(column))),
                        ranges,
                        sql.table(table),
                        sql.names(grouped));
    }

    /** Some value of the column, without reading the whole table. */
    public String anyValue(Column column) {
        return "select %s from %s where %s is not null limit 1"
                .formatted(sql.text(sql.name(column)), sql.table(table), sql.name(column));
    }

    /** Each day from one to another that has rows, and their number. */
    public String days(DayColumn date, LocalDate first, LocalDate last) {
        return """
                select %s, count(*)
                from (select %s as varve_day from %s where %s and %s) dated
                group by varve_day""".formatted(
                        sql.dateToIso("varve_day"),
                        date.day(sql, ""),
                        sql.table(table),
                        date.isOnOrAfter(sql, "", new Day.Known(first)),
                        date.isBefore(sql, "", new Day.Known(last.plusDays(1))));
    }

    public String rows() {
        return "select count(*) from " + sql.table(table);
    }
}
