package dev.varve.run.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.TestServer;
import dev.varve.engine.Warehouse;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A few of the laws on Hive and Spark, where every statement takes seconds. Seed 15 is partitioned by a copy of its end. */
@Tag("server")
class HistoryMetastoreTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource({"HIVE, 15", "SPARK, 2", "SPARK, 9"})
    void rangeCorrectionAndRollback(TestServer server, int seed) {
        try (Warehouse warehouse = server.openEmpty("history_laws")) {
            Scenario scenario = new Scenario(seed, Shape.of(seed), 4, warehouse, warehouse, home);
            scenario.load(scenario.days());
            Laws.correctedDayIsReplayed(scenario);
            scenario.assertVerifies();
            Laws.rollbackAndReplayRestoreTheTable(scenario);
        }
    }

    @ParameterizedTest
    @CsvSource({"HIVE, 1", "SPARK, 15"})
    void printedScriptRunsAndReruns(TestServer server, int seed) {
        try (Warehouse warehouse = server.openEmpty("history_script")) {
            Scenario scenario = new Scenario(seed, Shape.of(seed), 2, warehouse, warehouse, home);
            List<LocalDate> days = scenario.days();
            scenario.load(days.subList(0, 1));
            String script = scenario.script(server.dialect());
            scenario.run(scenario.filledIn(script, days.get(1)));
            scenario.run(scenario.filledIn(script, days.get(0)));
            scenario.assertHolds(days, "after the script ran the second day, then the first again");
        }
    }

    @Test
    void transactionalHiveTableIsMerged() {
        try (Warehouse warehouse = TestServer.HIVE.openEmpty("history_acid")) {
            Scenario scenario = new Scenario(0, Shape.of(0), 3, warehouse, warehouse, home);
            scenario.run("drop table hist; " + scenario.historyTable() + " stored as orc tblproperties ('transactional' = 'true')");
            assertThat(scenario.script(warehouse.dialect())).contains("merge into").doesNotContain("insert overwrite");
            scenario.load(scenario.days());
            Laws.correctedDayIsReplayed(scenario);
        }
    }
}
