import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/** Writes a layered warehouse in which no two scripts are alike, then plans it and asks what a change reaches. */
public class PlanBench {
    static final int LAYERS = 5;
    static final int SOURCES = 50;
    static final LocalDate FIRST = LocalDate.of(2024, 1, 1);

    /** T is the target, A and B are tables of the layer below, N is a number. */
    static final List<String> SHAPES = List.of(
            "insert overwrite table T partition (dt = '${dt}')\nselect id, shop, amount, status from A where dt = '${dt}' and status <> 'sN';",
            "insert overwrite table T partition (dt = '${dt}')\nselect a.id, b.shop, a.amount + nvl(b.amount, N), a.status from A a\nleft join B b on a.id = b.id and b.dt = '${dt}' where a.dt = '${dt}';",
            "insert overwrite table T partition (dt = '${dt}')\nselect id, shop, sum(amount), 'wN' from A\nwhere dt between date_sub('${dt}', N) and '${dt}' group by id, shop;",
            "insert overwrite table T partition (dt = '${dt}')\nselect count(*), shop, sum(amount), 'mN' from A\nwhere dt >= trunc('${dt}', 'MM') and dt <= '${dt}' group by shop;",
            "insert overwrite table T partition (dt = '${dt}')\nselect id, shop, amount, status from (\n  select *, row_number() over (partition by shop order by amount desc) as place from A where dt = '${dt}') t\nwhere place <= N;",
            "insert overwrite table T partition (dt = '${dt}')\nselect id, shop, sum(amount), 'cN' from (\n  select id, shop, amount from T where dt = date_sub('${dt}', 1)\n  union all select id, shop, amount from A where dt = '${dt}') t\ngroup by id, shop;",
            "drop table if exists T_tmp;\ncreate table T_tmp as select shop, max(amount) as top from A where dt = date_sub('${dt}', N) group by shop;\ninsert overwrite table T partition (dt = '${dt}')\nselect b.id, b.shop, t.top, b.status from B b join T_tmp t on b.shop = t.shop where b.dt = '${dt}';");

    public static void main(String[] arguments) throws Exception {
        Path work = Path.of(arguments[1]);
        int scripts = Integer.parseInt(arguments[2]);
        String last = FIRST.plusDays(Integer.parseInt(arguments[3]) - 1).toString();
        write(work.resolve("jobs"), scripts);
        System.out.printf(
                "%d scripts, %s to %s%n%-16s %8s %8s %8s  %s%n",
                scripts, FIRST, last, "", "wall s", "CPU s", "peak MB", "result");
        List<String> change = List.of("--from", "2024-01-03", "--to", "2024-01-05", "--until", last);
        time("plan", work, List.of(arguments[0], "plan", "jobs"), List.of("--from", FIRST.toString(), "--to", last));
        time("impact, table", work, List.of(arguments[0], "impact", "jobs", "--changed", "l0.t0"), change);
        time("impact, column", work, List.of(arguments[0], "impact", "jobs", "--changed", "l0.t0.amount"), change);
    }

    static void write(Path folder, int scripts) throws IOException {
        Random random = new Random(1);
        StringBuilder ddl = new StringBuilder();
        int below = SOURCES;
        for (int layer = 0; layer <= LAYERS; layer++) {
            int width = layer == 0 ? SOURCES : scripts / LAYERS;
            Path directory = Files.createDirectories(folder.resolve("l" + layer));
            for (int table = 0; table < width; table++) {
                String name = "l" + layer + ".t" + table;
                ddl.append(
                        "create table " + name
                                + " (id bigint, shop string, amount decimal(12,2), status string) partitioned by (dt string);\n");
                if (layer > 0) {
                    String sql = SHAPES.get(random.nextInt(SHAPES.size()))
                            .replaceAll("\\bT(?=_tmp|\\b)", name)
                            .replaceAll("\\bA\\b", "l" + (layer - 1) + ".t" + random.nextInt(below))
                            .replaceAll("\\bB\\b", "l" + (layer - 1) + ".t" + random.nextInt(below))
                            .replace("N", Integer.toString(1 + random.nextInt(60)));
                    Files.writeString(directory.resolve("t" + table + ".sql"), sql + "\n");
                }
            }
            below = width;
        }
        Files.writeString(folder.resolve("tables.sql"), ddl);
    }

    static void time(String name, Path work, List<String> command, List<String> options) throws Exception {
        List<String> words = new ArrayList<>(command);
        words.addAll(options);
        Path output = work.resolve("output");
        long start = System.nanoTime();
        Process process = new ProcessBuilder(words)
                .directory(work.toFile())
                .redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        long peak = 0;
        Duration cpu = Duration.ZERO;
        while (!process.waitFor(10, TimeUnit.MILLISECONDS)) {
            cpu = process.info().totalCpuDuration().orElse(cpu);
            peak = Math.max(peak, peakKilobytes(process));
        }
        double wall = (System.nanoTime() - start) / 1e9;
        if (process.exitValue() != 0) {
            throw new IllegalStateException(name + " failed");
        }
        List<String> lines = Files.readAllLines(output);
        System.out.printf(
                "%-16s %8.2f %8.2f %8d  %s%n",
                name, wall, cpu.toMillis() / 1e3, peak / 1024, lines.get(lines.size() - 1));
    }

    static long peakKilobytes(Process process) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith("VmHWM:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException ended) {
            return 0;
        }
    }
}
