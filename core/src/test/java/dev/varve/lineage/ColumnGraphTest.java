package dev.varve.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.bind.TableName;
import dev.varve.source.DeepStack;
import dev.varve.source.Dialect;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnGraphTest {
    /** What a change to {@code s.a} can reach. Scripts are separated by {@code /}. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            insert into o select a, b from s                                          | o.a
            insert into o select b, c from s where a > 1                              | o.b o.c
            insert into o select b from (select a, b from s) q                        | ''
            insert into o select count(*) as n from s                                 | ''
            insert into o select b from s lateral view explode(a) x as e              | o.b
            insert into o select a from s join u on true                              | o.a
            insert into o select * from s                                             | o.*
            insert into m select * from s / insert into o select x from m             | m.* m.x o.x
            insert into m select a as x from s / insert into o select * from m        | m.x m.* o.*
            insert into m select b from s where a / insert into o select count(*) n from m | m.b o.n
            delete from m where k in (select a from s) / insert into o select x from m | m.* m.k m.x o.x
            insert overwrite table m select a as x from s / insert into o select x from m | m.x o.x
            """)
    void downstreamLeavesOutNothingThatMightChange(String scripts, String expected) {
        ColumnGraph graph = Traces.of(Dialect.HIVE, scripts.split("/")).columns();
        StoredColumn changed = new StoredColumn(new TableName("default", "s"), "a");
        Set<StoredColumn> reached = graph.downstream(changed);
        assertThat(reached)
                .map(Traces::brief)
                .containsExactlyInAnyOrder(expected.isEmpty() ? new String[0] : expected.split(" "));
        for (StoredColumn column : reached) {
            assertThat(graph.upstream(column)).map(Traces::brief).containsAnyOf("s.a", "s.*");
        }
    }

    @Test
    void eachEdgeHasItsExpressionAndLine() {
        List<Edge> edges = Traces.of(
                        Dialect.HIVE, "insert into o\nselect sum(a\n  + 1) as n\nfrom s\nwhere b = 1 and c")
                .columns()
                .edges();
        assertThat(edges)
                .map(edge -> edge.source().name() + " " + edge.kind() + " "
                        + edge.span().line() + " " + edge.expression())
                .containsExactlyInAnyOrder("a direct 2 sum(a + 1)", "b filter 5 b = 1", "c filter 5 c");
    }

    @Test
    void anAnonymousSubqueryKeepsItsNameWhenOtherTextChanges() {
        assertThat(middleStep("insert into o select a from (select a from s)"))
                .startsWith("subquery_")
                .isEqualTo(middleStep("select 1;\ninsert into p select a\nfrom (\n  select a from s\n) where a > 0"));
    }

    @Test
    void exponentiallyManyPathsAreCutShortButNoPairIsLost() {
        Lineage lineage = trace("with c0 as (select a, b from s)"
                + repeat(
                        80,
                        "",
                        i -> ", c%d as (select x.a + y.b a, x.b + y.a b from c%d x, c%<d y)".formatted(i + 1, i))
                + " insert into o select a from c80");
        assertThat(Traces.direct(lineage)).containsExactly("o.a <- s.a", "o.a <- s.b");
        ColumnPaths paths = lineage.columns().paths();
        assertThat(paths.paths()).map(path -> path.source().name()).containsExactly("a", "b");
        assertThat(paths.shortened()).map(Column::name).containsExactly("a");
    }

    @Test
    void veryManyIndirectPairsAreListedByTable() {
        String keys = repeat(500, ",", i -> "k" + i);
        assertThat(trace("insert into o select " + keys + " from s group by " + keys)
                        .columns()
                        .pairs()
                        .indirect())
                .hasSize(500)
                .allMatch(pair -> Traces.brief(pair.target()).equals("o.*"));
    }

    @Test
    void starsOverStarsDoNotMultiply() {
        Lineage lineage = trace("with c0 as (select * from s)"
                + repeat(80, "", i -> ", c%d as (select * from c%d x, c%<d y)".formatted(i + 1, i))
                + " insert into o select * from c80");
        assertThat(Traces.direct(lineage)).containsExactly("o.* <- s.*");
    }

    @Test
    void largeStatementsAreTracedWhole() {
        assertThat(paths("insert into o " + repeat(5000, " union all ", i -> "select a from s" + i)))
                .isEqualTo(5000);
        assertThat(paths("insert into o select " + repeat(5000, ",", i -> "a" + i) + " from s"))
                .isEqualTo(5000);
        assertThat(paths("insert into o select " + repeat(20_000, " or ", i -> "a = " + i) + " c from s"))
                .isOne();
        assertThat(paths("insert into o " + "select a from (".repeat(200) + "select a from s" + ") q".repeat(200)))
                .isOne();
    }

    private static String middleStep(String sql) {
        return trace(sql)
                .columns()
                .paths()
                .paths()
                .get(0)
                .edges()
                .get(0)
                .source()
                .toString();
    }

    private static int paths(String sql) {
        return trace(sql).columns().paths().paths().size();
    }

    private static Lineage trace(String sql) {
        return DeepStack.call(() -> Traces.of(Dialect.HIVE, sql));
    }

    private static String repeat(int times, String separator, IntFunction<String> part) {
        return IntStream.range(0, times).mapToObj(part).collect(Collectors.joining(separator));
    }
}
