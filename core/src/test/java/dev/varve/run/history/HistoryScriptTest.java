package dev.varve.run.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.engine.Warehouse;
import dev.varve.engine.Warehouses;
import dev.varve.source.Dialect;
import dev.varve.source.SourceFile;
import dev.varve.syntax.parse.Parser;
import dev.varve.syntax.tree.Statement;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The printed scripts of dialects that have no server among the tests. */
class HistoryScriptTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(ints = {0, 4, 17})
    void duckDbScriptCanBeRerun(int seed) {
        try (Warehouse warehouse = Warehouses.inMemory(Dialect.DUCKDB)) {
            Scenario scenario = new Scenario(seed, Shape.of(seed).unpartitioned(), 3, warehouse, warehouse, home);
            Laws.printedScriptCanBeRerun(scenario, Dialect.DUCKDB);
        }
    }

    @ParameterizedTest
    @CsvSource({"ORACLE, 0", "ORACLE, 5", "MAXCOMPUTE, 1", "MAXCOMPUTE, 15"})
    void scriptParses(Dialect dialect, int seed) {
        try (Warehouse warehouse = Warehouses.inMemory(Dialect.HIVE)) {
            String script = new Scenario(seed, Shape.of(seed), 2, warehouse, warehouse, home).script(dialect);
            assertThat(Parser.script(new SourceFile("script", script), dialect))
                    .isNotEmpty()
                    .doesNotHaveAnyElementsOfTypes(Statement.Unparsed.class);
        }
    }
}
