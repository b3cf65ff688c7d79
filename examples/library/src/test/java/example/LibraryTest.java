package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.varve.api.Varve;
import dev.varve.engine.ConnectionSettings;
import dev.varve.history.Feed;
import dev.varve.lineage.ColumnPairs;
import dev.varve.plan.PlanStep;
import dev.varve.plan.Selection;
import dev.varve.run.Summary;
import dev.varve.run.history.HistoryRequest;
import dev.varve.source.VarveException;
import dev.varve.template.DateRange;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryTest {
    private static final DateRange RANGE = DateRange.parse("2024-02-28", "2024-03-01");
    private static final Varve TOTALS = Varve.ofSql("totals.sql", """
            insert overwrite table totals partition (dt = '${dt}')
            select sum(amount) as amount from orders where dt <= '${dt}'
            """);

    private Path file;

    @BeforeEach
    void fill(@TempDir Path folder) throws SQLException {
        file = folder.resolve("shop.duckdb");
        try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:" + file)) {
            duckdb.createStatement().execute("""
                    create table orders (id int, amount int, dt varchar);
                    create table totals (amount bigint, dt varchar);
                    insert into orders values (1, 5, '2024-02-28'), (1, 7, '2024-02-29');
                    """);
        }
    }

    @Test
    void renders() {
        List<String> sql = new ArrayList<>();
        TOTALS.render(RANGE, rendering -> sql.add(rendering.sql()));
        assertEquals(3, sql.size());
        assertTrue(sql.get(1).contains("dt <= '2024-02-29'"));
        assertTrue(TOTALS.renderFused(RANGE).notes().isEmpty());
    }

    @Test
    void tracesFromManyThreads() {
        IntStream.range(0, 64)
                .parallel()
                .forEach(thread -> assertTrue(TOTALS.lineage()
                        .columns()
                        .pairs()
                        .direct()
                        .contains(new ColumnPairs.Pair("<default>.orders.amount", "<default>.totals.amount"))));
    }

    @Test
    void checks() {
        assertEquals(
                "syntax",
                Varve.ofSql("typo.sql", "selec 1").check().problems().get(0).code());
    }

    @Test
    void plansAndBackfills() throws SQLException {
        Varve varve = TOTALS.on(ConnectionSettings.of(file.toString()));
        assertTrue(varve.plan(RANGE, Selection.ALL).steps().get(0) instanceof PlanStep.Fused);
        assertEquals(Summary.Outcome.FINISHED, varve.backfill(RANGE).outcome());
        assertEquals("5,12,12", value("select string_agg(amount, ',' order by dt) from totals"));
    }

    @Test
    void backfillsSeveralTablesAtOnce() throws SQLException {
        ConnectionSettings database = ConnectionSettings.of(file.toString());
        IntStream.range(0, 4)
                .parallel()
                .forEach(n -> assertEquals(
                        Summary.Outcome.FINISHED,
                        Varve.ofSql(n + ".sql", """
                create table if not exists copy%1$d (amount int) partitioned by (dt string);
                insert overwrite table copy%1$d partition (dt = '${dt}') select amount from orders where dt = '${dt}'
                """.formatted(n))
                                .on(database)
                                .backfill(RANGE)
                                .outcome()));
        assertEquals(
                "48",
                value(
                        "select sum(amount) from (from copy0 union all from copy1 union all from copy2 union all from copy3)"));
    }

    @Test
    void aRefusalIsAnException() {
        Varve varve = Varve.ofSql("lost.sql", "insert into nowhere select '${dt}'")
                .on(ConnectionSettings.of(file.toString()));
        assertEquals(
                1,
                assertThrows(VarveException.class, () -> varve.backfill(RANGE))
                        .diagnostics()
                        .get(0)
                        .span()
                        .line());
    }

    @Test
    void keepsAHistoryTable() throws SQLException {
        HistoryRequest.Source source = HistoryRequest.Source.of("orders", Feed.SNAPSHOT, Optional.of("dt"));
        HistoryRequest request = new HistoryRequest(
                "orders_h", List.of("id"), List.of(), Optional.of(source), HistoryRequest.Layout.DETECTED);
        List<LocalDate> days = List.of(LocalDate.of(2024, 2, 28), LocalDate.of(2024, 2, 29));
        Varve.history(ConnectionSettings.of(file.toString()), history -> history.load(request, days, Set.of()));
        assertEquals(
                "5 2024-02-29,7 9999-12-31",
                value("select string_agg(amount || ' ' || end_date, ',' order by amount) from orders_h"));
    }

    @Test
    void inheritsNoDriver() {
        assertEquals(
                List.of("org.duckdb.DuckDBDriver"),
                ServiceLoader.load(Driver.class).stream()
                        .map(driver -> driver.type().getName())
                        .toList());
    }

    private String value(String sql) throws SQLException {
        try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:" + file);
                ResultSet rows = duckdb.createStatement().executeQuery(sql)) {
            rows.next();
            return rows.getString(1);
        }
    }
}
