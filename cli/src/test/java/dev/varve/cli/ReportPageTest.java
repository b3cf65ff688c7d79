package dev.varve.cli;

import static dev.varve.cli.Invocation.varve;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.w3c.dom.Document;

/** Clicks through the page in a real browser. After each test the console must be silent and the network unused. */
@Tag("browser")
class ReportPageTest {
    private static final Path SHOP = resource("/report/shop");
    private static final String HOSTILE = "</script><img src=x onerror=alert(1)><!--{{data}}";

    @TempDir
    static Path folder;

    private static Browser browser;
    private static String shop;

    @BeforeAll
    static void start() {
        browser = new Browser(folder);
        shop = report(SHOP);
    }

    @AfterAll
    static void stop() {
        browser.close();
    }

    @AfterEach
    void isSilentAndOffline() throws IOException {
        assertThat(browser.consoleMessages()).isEmpty();
        assertThat(browser.requests()).isEmpty();
    }

    @Test
    void opensOnEveryTableInLayersWithTheirWindows() {
        browser.open(shop);

        assertThat(browser.texts("#tables a")).containsExactly("dw.city_day", "dw.running", "ods.orders", "报表.城市周报");
        assertThat(labels(".box")).containsOnly("ods", "dw", "报表");
        assertThat(
                        browser.strings(
                                "return Graph.cytoscape().nodes('.head').sort((a, b) => a.position('x') - b.position('x')).map(n => n.data('label'))"))
                .startsWith("orders", "city_day");
        assertThat(labels(".window")).containsExactlyInAnyOrder("d", "d", "d-6 .. d");
        assertThat(labels(".remark")).containsExactly("reads itself: d-1");
    }

    @Test
    void aTableShowsItsColumnsAndComments() {
        browser.open(shop);

        browser.clickInGraph("orders");

        assertThat(browser.text("#details header")).contains("orders", "每日新增订单");
        assertThat(browser.texts("#details .column"))
                .containsExactly(
                        "idbigint订单号",
                        "citystring城市",
                        "amountdecimal(10,2)实付金额（元）",
                        "statusstring",
                        "dtpartitionstring");
    }

    @Test
    void aColumnLightsItsPathsAndItsLine() {
        browser.open(shop);

        browser.click("#tables a", "dw.city_day");
        browser.click("#details .column", "paid");

        assertThat(wires(".direct"))
                .containsExactlyInAnyOrder(
                        "ods.orders.amount > dw.city_day.paid",
                        "dw.city_day.paid > 报表.城市周报.销售额",
                        "dw.city_day.paid > dw.running.paid");
        assertThat(wires(".indirect")).contains("ods.orders.status > dw.city_day");
        assertThat(browser.texts("#details mark")).contains("sum(net)", "amount * 0.9", "status = '已支付'");
        browser.click("#scope a", "Direct only");
        assertThat(wires(".indirect")).isEmpty();
        browser.clickInGraph("销售额");
        assertThat(browser.text("#details header")).contains("近七日销售额");
        browser.click("#details figcaption a", "week.sql:2");
        assertThat(browser.text(".line.target")).isEqualTo("select city, sum(paid)");
    }

    @Test
    void aLinkRestoresTheViewAndBackLeavesIt() {
        browser.open(shop);
        browser.click("#tables a", "城市周报");
        browser.click("#details .column", "销售额");
        String link = browser.address();
        List<String> wires = wires("");

        browser.back();
        assertThat(browser.text("#details h2")).isEqualTo("城市周报");
        browser.open(link);

        assertThat(browser.text("#details h2")).isEqualTo("销售额");
        assertThat(wires("")).isNotEmpty().isEqualTo(wires);
        browser.open(shop + "#view=nope&table=gone&column=x&depth=constructor");
        assertThat(labels(".head")).hasSize(4);
    }

    @Test
    void worksFromTheKeyboard() {
        browser.open(shop);

        browser.press("/", "实付");
        assertThat(browser.texts("#tables a")).containsExactly("ods.orders");
        browser.press(Keys.ARROW_DOWN, Keys.ENTER);
        assertThat(browser.text("#details h2")).isEqualTo("orders");
        double fitted = zoom();
        browser.press("+");
        assertThat(zoom()).isGreaterThan(fitted);
        browser.press("f");
        assertThat(zoom()).isEqualTo(fitted);
        browser.press(Keys.ESCAPE);
        assertThat(browser.texts("#details h2")).isEmpty();
        browser.press("2");
        assertThat(browser.text("#sheet h2")).isEqualTo("Findings");
    }

    @Test
    void findingsStandAtTheirLines() {
        browser.open(shop);

        browser.click("#tabs a", "Findings");
        browser.click("#sheet nav a", "null-comparison");
        assertThat(browser.texts("article mark")).containsExactly("city <> null");
        browser.click("article a", "city_day.sql:7");

        assertThat(browser.text(".line.target + .note")).contains("null-comparison", "city is not null");
    }

    @Test
    void thePlanShowsFusedSqlBesideItsScript() {
        browser.open(report(SHOP, "--from", "2024-02-01", "--to", "2024-02-29"));

        browser.click("#tabs a", "Plan");
        assertThat(browser.texts(".step .clip")).hasSize(3).startsWith("1. city_day.sql");
        assertThat(browser.text(".pair figure")).contains("where dt = '${dt}'");
        assertThat(browser.text(".pair figure + figure"))
                .contains("2024-02-01", "2024-02-29")
                .doesNotContain("${dt}");
        browser.click(".step", "running.sql");

        assertThat(browser.text("#sheet .headline")).contains("29 dates, one after another", "dw.running");
    }

    @Test
    void aRefusedPlanSaysWhy() throws IOException {
        Path script = Files.writeString(folder.resolve("unresolved.sql"), "insert into t select '${dt}', '${region}'");
        browser.open(report(script, "--on", "2024-02-01") + "#view=plan");

        assertThat(browser.text("#sheet")).contains("no plan could be made", "region", "unresolved.sql:1");
    }

    @Test
    void theImpactIsAGridOfScriptsByDates() {
        browser.open(report(SHOP, "--changed", "ods.orders", "--on", "2024-02-10", "--until", "2024-02-20"));

        browser.click("#tabs a", "Impact");

        // One day; then every later total, and the seven weeks that hold that day.
        assertThat(browser.strings("""
                        return [...document.querySelectorAll('a.step')].map(row => row.title + ' ' +
                            row.nextElementSibling.querySelector('.is-rerun').getAttribute('d').match(/M/g).length)""")).containsExactlyInAnyOrder("city_day.sql 1", "running.sql 11", "week.sql 7");
        browser.click("a.step", "week.sql");
        assertThat(browser.text("#sheet h2")).isEqualTo("week.sql");
    }

    @Test
    void theCalendarMakesBadDaysStandOut() throws IOException {
        Path db = folder.resolve("shop.duckdb");
        // Twenty orders a day, but three on the 4th, none on the 6th, and no partition for the 8th.
        String orders = IntStream.of(1, 2, 3, 4, 5, 7, 9, 10)
                .boxed()
                .flatMap(day ->
                        Collections.nCopies(day == 4 ? 3 : 20, "(1, 'a', 1, '已支付', '2024-02-%02d')".formatted(day))
                                .stream())
                .collect(Collectors.joining(", ", "insert into ods.orders partition (dt) values ", ";"));
        Path failing = Files.writeString(folder.resolve("failing.sql"), """
                insert overwrite table dw.city_day partition (dt = '${dt}')
                select city, amount from ods.orders where dt = '${dt}' and assert_true(dt <> '2024-02-03') is null""");
        assertThat(varve("sql", SHOP.resolve("tables.sql"), "--db", db).code()).isZero();
        assertThat(varve("sql", "-e", orders + "alter table ods.orders add partition (dt = '2024-02-06')", "--db", db)
                        .code())
                .isZero();
        assertThat(varve("backfill", failing, "--db", db, "--from", "2024-02-01", "--to", "2024-02-03", "--no-fuse")
                        .code())
                .isOne();
        browser.open(report(SHOP, "--db", db));

        browser.click("#tabs a", "Calendar");
        browser.click(".timeline a", "ods.orders");
        assertThat(browser.texts(".day.is-present .number")).hasSize(7).containsOnly("20");
        assertThat(browser.texts(".day.is-unusual > *")).containsExactly("4", "3");
        assertThat(browser.texts(".day.is-empty small")).containsExactly("6");
        assertThat(browser.texts(".day.is-missing small")).containsExactly("8");
        browser.click(".timeline a", "dw.city_day");

        assertThat(browser.texts(".day.is-failed small")).containsExactly("3");
        assertThat(browser.text("#sheet table"))
                .contains("backfill", "failing.sql", "2024-02-01 .. 2024-02-03", "failed");
    }

    @Test
    void theThemeReachesTheGraph() {
        browser.open(shop);
        String colours =
                "return [getComputedStyle(document.body).color, Graph.cytoscape().nodes('.head').style('color')].map(c => c.replaceAll(' ', ''))";
        List<String> before = browser.strings(colours);

        browser.click("#theme", "");

        List<String> after = browser.strings(colours);
        assertThat(after.get(0)).isEqualTo(after.get(1)).isNotEqualTo(before.get(0));
    }

    @Test
    void exportsSvgAndPng() throws Exception {
        browser.open(shop);

        browser.click("#export-svg", "");
        browser.click("#export-png", "");

        Document svg = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(downloaded("lineage.svg"));
        assertThat(svg.getDocumentElement().getTextContent()).contains("城市周报", "orders", "d-6 .. d");
        assertThat(ImageIO.read(downloaded("lineage.png")).getWidth()).isGreaterThan(600);
    }

    @Test
    void aLargeGraphOpensOnANeighbourhood() throws IOException {
        String chain = IntStream.range(0, 200)
                .mapToObj(i -> "insert overwrite table dw.t" + (i + 1) + " select a from dw.t" + i + ";")
                .collect(Collectors.joining("\n"));
        browser.open(report(Files.writeString(folder.resolve("chain.sql"), chain)));

        assertThat(labels(".head")).hasSize(3);
        browser.press("/", "t100", Keys.ENTER);
        browser.click("#scope a", "2 steps");
        assertThat(labels(".head")).containsExactlyInAnyOrder("t98", "t99", "t100", "t101", "t102");
        browser.click("#scope a", "End to end");
        assertThat(browser.text("#caption")).contains("30 of 201 tables", "171 more");
    }

    @Test
    void hostileNamesStayText() throws IOException {
        Path scripts = Files.createDirectory(folder.resolve("<b onclick=alert(1)>"));
        Files.writeString(scripts.resolve("<svg onload=alert(1)>.sql"), """
                create table `__proto__`.`@` (`@` string comment '@') comment '@';
                insert into `__proto__`.`@` select concat(`<i>`, '@') from `"]`.`constructor` where `@` = null; -- @
                """.replace("@", HOSTILE));
        browser.open(report(scripts));

        browser.click("#tables a", HOSTILE);
        assertThat(browser.texts("#details h2, #details header p, #details small"))
                .containsExactly("__proto__", HOSTILE, HOSTILE, HOSTILE);
        browser.click("#details .column", HOSTILE);
        assertThat(browser.texts("#details mark")).contains("concat(`<i>`, '" + HOSTILE + "')");
        assertThat(browser.texts("img, b, i")).isEmpty();
        browser.click("#tabs a", "Findings");
        browser.click("article a", "<svg onload");
        assertThat(browser.text("#sheet .lines")).contains("-- " + HOSTILE);
        assertThat(browser.texts("img, b, i, #sheet svg")).isEmpty();
    }

    @Test
    void theServedPageTracesPastedSqlAndKeepsToItsFolder() throws IOException {
        Path jobs = Files.createDirectory(folder.resolve("jobs"));
        Files.writeString(jobs.resolve("inside.sql"), "insert into dw.inside select 1");
        Files.writeString(folder.resolve("outside.sql"), "insert into dw.outside select 1");
        Files.writeString(jobs.resolve("run.sh"), "hive -f inside.sql\nhive -f ../outside.sql\n");
        Process server = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "lineage",
                        jobs.toString(),
                        "-g",
                        "-p",
                        "0")
                .redirectErrorStream(true)
                .start();
        try {
            String address = server.inputReader(UTF_8).readLine().split(" ")[1];
            browser.open(address);
            assertThat(browser.texts("#tables a")).containsExactly("dw.inside");

            browser.click("#tabs a", "Paste SQL");
            browser.find("textarea").sendKeys("insert into dw.新表 select a + 1 as b from ods.s");
            browser.click("form button", "Show lineage");
            browser.find("#tables a[href$='ods.s']");

            assertThat(browser.texts("#tables a")).containsExactly("dw.新表", "ods.s");
            assertThat(browser.requests()).containsOnly(address);
        } finally {
            server.destroy();
        }
    }

    private static String report(Object... arguments) {
        Path page = folder.resolve(Arrays.hashCode(arguments) + ".html");
        Invocation call = varve(Stream.concat(Stream.of("report", "-o", page), Stream.of(arguments))
                .toArray());
        assertThat(call.code()).as(call.err()).isZero();
        return page.toUri().toString();
    }

    private static List<String> labels(String selector) {
        return browser.strings("return Graph.cytoscape().elements(args[0]).map(each => each.data('label'))", selector);
    }

    private static List<String> wires(String selector) {
        return browser.strings(
                "return Graph.cytoscape().edges('edge' + args[0]).map(e => e.source().data('title') + ' > ' + e.target().data('title'))",
                selector);
    }

    private static double zoom() {
        return ((Number) browser.run("return Graph.cytoscape().zoom()")).doubleValue();
    }

    private static File downloaded(String name) throws InterruptedException {
        File file = folder.resolve(name).toFile();
        for (int tries = 0; tries < 300 && file.length() == 0; tries++) {
            Thread.sleep(100);
        }
        return file;
    }

    private static Path resource(String name) {
        return Path.of(URI.create(ReportPageTest.class.getResource(name).toString()));
    }
}
