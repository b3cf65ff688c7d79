package dev.varve.cli;

import static dev.varve.cli.Invocation.varve;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
    @TempDir
    Path folder;

    @Test
    void succeedsWhateverItFinds() throws IOException {
        Files.writeString(folder.resolve("broken.sql"), "selct a from ods.t");
        Files.write(folder.resolve("gbk.sql"), "-- 订单".getBytes("GBK"));
        Path page = folder.resolve("page.html");

        Invocation call = varve("report", folder, "-o", page, "--format", "json");

        assertThat(call.code()).isZero();
        assertThat(call.out()).contains("page.html");
        assertThat(page)
                .content(UTF_8)
                .contains("did you mean `select`", "--encoding")
                .doesNotContain(folder.toString());
    }

    @Test
    void doesNotOverwriteAScript() throws IOException {
        Path script = Files.writeString(folder.resolve("a.sql"), "select 1");

        assertThat(varve("report", folder, "-o", script).code()).isEqualTo(2);
        assertThat(script).hasContent("select 1");
    }

    @Test
    void servesOnlyThisMachine() {
        Invocation call = varve("lineage", "-g", "-H", "other.example");

        assertThat(call.code()).isEqualTo(2);
        assertThat(call.err()).contains("localhost only");
    }

    @Test
    void leavesPasswordsOut() throws IOException {
        Files.writeString(folder.resolve("a.sql"), """
                -- login: etl, password: hunter1
                set fs.s3a.secret.key=hunter2;
                create table t using jdbc options (url 'jdbc:mysql://h/db?user=u&password=hunter3', password 'hunter4');
                create table u (a int) location 'oss://id:hunter5@bucket/x' tblproperties ('hive.sql.dbcp.password' = "hunter6");
                insert into u select password_hash from t;
                """);
        Files.writeString(folder.resolve("b.sh"), """
                login=hunter7 # 🔑
                sqoop import -x hunter8 && beeline -n etl -w hunter9 -e "insert into v select kept from u"
                """);
        Path page = folder.resolve("page.html");

        varve("report", folder, "-d", "spark", "-o", page);

        assertThat(page)
                .content(UTF_8)
                .contains("select password_hash from t", "select kept from u")
                .doesNotContain("hunter");
    }
}
