package dev.varve.run.server;

import static dev.varve.TestServer.run;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.TestServer;
import dev.varve.engine.Warehouse;
import dev.varve.source.Dialect;
import dev.varve.template.DateRange;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Scripts in PostgreSQL's and MySQL's own idioms. */
@Tag("server")
class RowStoreBackfillTest {
    private static final String DATABASE = "row_store";

    @TempDir
    Path folder;

    @Test
    void theGuardsFollowAScriptsSearchPath() {
        DailyTotals totals = new DailyTotals(Dialect.POSTGRES);
        String script = "set search_path to public, " + DATABASE + ";\n" + totals.script();
        ServerJob job = new ServerJob(folder, script, DateRange.parse(DailyTotals.FROM, DailyTotals.TO));
        try (Warehouse db = TestServer.POSTGRES.openEmpty(DATABASE)) {
            run(db, totals.setup());

            job.runFused(TestServer.POSTGRES.url());
            assertThatThrownBy(() -> job.runFused(TestServer.POSTGRES.url())).hasMessageContaining("--replace");

            totals.assertDone(db);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MYSQL"})
    void deleteThenInsertFuses(TestServer server) {
        DailyTotals totals = new DailyTotals(server.dialect());
        try (Warehouse db = server.openEmpty(DATABASE)) {
            run(db, totals.setup());

            new ServerJob(folder, totals.script(), DateRange.parse(DailyTotals.FROM, DailyTotals.TO))
                    .runFused(server.url(DATABASE));

            totals.assertDone(db);
        }
    }
}
