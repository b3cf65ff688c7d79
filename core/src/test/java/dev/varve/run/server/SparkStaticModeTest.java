package dev.varve.run.server;

import static dev.varve.TestServer.rows;
import static dev.varve.TestServer.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.TestServer;
import dev.varve.engine.Warehouse;
import dev.varve.plan.Selection;
import dev.varve.run.Summary;
import dev.varve.template.DateRange;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A script whose PARTITION clause is dynamic means different things in Spark's two modes. */
@Tag("server")
class SparkStaticModeTest {
    private static final String DATABASE = "static_mode";

    @ParameterizedTest
    @CsvSource({"STATIC, 0, 2024-01-02", "DYNAMIC, 2, 2023-12-31 2024-01-01 2024-01-02"})
    void theTableEndsAsAfterTheLoop(String mode, int fused, String days, @TempDir Path folder) {
        String script = """
                set spark.sql.sources.partitionOverwriteMode=%s;
                insert overwrite table t partition (dt) select 1, '${dt}'""".formatted(mode);
        try (Warehouse db = TestServer.SPARK.openEmpty(DATABASE)) {
            run(db, "create table t (v int) partitioned by (dt string); insert into t values (0, '2023-12-31')");

            Summary summary = new ServerJob(folder, script, DateRange.parse("2024-01-01", "2024-01-02"))
                    .run(TestServer.SPARK.url(DATABASE), Selection.ALL);

            assertThat(summary.failures()).isEmpty();
            assertThat(summary.scripts().get(0).fused()).isEqualTo(fused);
            run(db, "refresh table t");
            assertThat(rows(db, "select dt from t")).containsExactly(days.split(" "));
        }
    }
}
