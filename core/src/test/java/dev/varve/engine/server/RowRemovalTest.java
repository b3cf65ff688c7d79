package dev.varve.engine.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.bind.Partition;
import dev.varve.bind.TableName;
import dev.varve.engine.Warehouse;
import dev.varve.engine.Warehouses;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The mock's table has one partition, with a row to remove and a row to keep. Its first overwrite dies after emptying it. */
class RowRemovalTest {
    private enum Rows {
        BOTH,
        NONE,
        KEPT
    }

    private final Set<String> completeStages = new HashSet<>();
    private Rows rows = Rows.BOTH;

    @Test
    void aRepeatedRemovalRestoresThePartitionThatTheFirstLeftEmpty(@TempDir Path folder) throws IOException {
        try (MockServer server = new MockServer(folder, "Apache Hive");
                Warehouse db = Warehouses.open(server.settings("jdbc:hive2://127.0.0.1:1/dw"))) {
            server.answers = this::answer;
            TableName table = new TableName("dw", "t");
            List<Partition> day = List.of(new Partition(Map.of("dt", "d1")));
            assertThatThrownBy(() -> db.delete(table, day)).hasMessageContaining("the job died");

            db.delete(table, day);

            assertThat(rows).isEqualTo(Rows.KEPT);
            assertThat(completeStages).isEmpty();
        }
    }

    private List<String> answer(String sql) throws SQLException {
        String stage = sql.contains("_stage") ? sql.replaceFirst("(?s).*(varve_\\w+_stage).*", "$1") : "";
        if (sql.startsWith("describe") && stage.isEmpty()) {
            return List.of("dt\tstring\t", "# Partition Information\t\t", "city\tstring\t");
        } else if (sql.startsWith("describe")) {
            if (!completeStages.contains(stage)) {
                throw new SQLException("Table not found", "42S02");
            }
            return List.of("dt\tstring\t", "# Details\t\t", "comment\tvarve.stage.format.1\t");
        } else if (sql.startsWith("select count")) {
            return !stage.isEmpty() || rows == Rows.BOTH ? List.of("1\ta") : List.of();
        } else if (sql.contains("set tblproperties")) {
            completeStages.add(stage);
        } else if (sql.startsWith("drop")) {
            completeStages.remove(stage);
        } else if (sql.startsWith("insert overwrite")) {
            rows = rows == Rows.BOTH ? Rows.NONE : Rows.KEPT;
            if (rows == Rows.NONE) {
                throw new SQLException("the job died", "42000");
            }
        }
        return sql.startsWith("show partitions")
                ? List.of("city=a")
                : sql.contains("current_database") ? List.of("dw") : List.of();
    }
}
