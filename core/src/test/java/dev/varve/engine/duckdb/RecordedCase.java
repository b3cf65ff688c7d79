package dev.varve.engine.duckdb;

import dev.varve.engine.ResultText;
import dev.varve.source.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A line of {@code recorded.tsv}: an expression or a whole query, then what Hive and Spark gave for it. An expression's
 * answer is its value and its type; a query's is its rows, sorted unless it ends in ORDER BY.
 */
record RecordedCase(String sql, String hive, String spark) {
    static final Path FILE = Path.of("src/test/resources/dev/varve/engine/duckdb/recorded.tsv");
    static final String REJECTED = "rejected";

    /** Comments and blank lines come back as cases that are not {@link #isCase}. An answer not yet recorded is empty. */
    static List<RecordedCase> readAll() throws IOException {
        return Files.readAllLines(FILE).stream()
                .map(line -> (line + "\t\t").split("\t", -1))
                .map(fields -> new RecordedCase(fields[0], fields[1], fields[2]))
                .toList();
    }

    boolean isCase() {
        return !sql.isBlank() && !sql.startsWith("#");
    }

    boolean isQuery() {
        return sql.startsWith("select ") || sql.startsWith("with ");
    }

    String answer(Dialect dialect) {
        return dialect == Dialect.HIVE ? hive : spark;
    }

    /** Queries may read {@code t}. */
    String query() {
        if (!isQuery()) {
            return "select " + items();
        }
        return "with t as (select 1 id, 'a' k, 10 n, cast(1.50 as decimal(10,2)) m, 'x,y' s"
                + " union all select 2, 'a', 20, cast(2.25 as decimal(10,2)), ''"
                + " union all select 3, 'b', cast(null as int), cast(null as decimal(10,2)), cast(null as string)"
                + " union all select 4, cast(null as string), 20, cast(-0.10 as decimal(10,2)), '7')"
                + (sql.startsWith("with ") ? "," + sql.substring("with".length()) : " " + sql);
    }

    String items() {
        return sql + ", typeof(" + sql + ")";
    }

    String answer(List<List<String>> rows) {
        if (!isQuery()) {
            return rows.get(0).get(0) + " :: " + rows.get(0).get(1).replace("`", "");
        }
        Stream<String> lines = rows.stream().map(row -> "[" + String.join("|", row) + "]");
        boolean ordered = sql.matches(".* order by [^()]*");
        return rows.size() + " rows " + (ordered ? lines : lines.sorted()).collect(Collectors.joining());
    }

    static List<List<String>> rows(ResultSet result) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        for (ResultText text = new ResultText(result); text.next(); ) {
            rows.add(text.row().stream()
                    .map(value -> value == null
                            ? "\\N"
                            : value.replace("\t", "\\t")
                                    .replace("\n", "\\n")
                                    .replace("\r", "\\r")
                                    .replace("\0", "\\0"))
                    .toList());
        }
        return rows;
    }

    String line() {
        return isCase() ? sql + "\t" + hive + "\t" + spark : sql;
    }
}
