package dev.varve.engine.duckdb;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Asks real servers for the answers that {@code recorded.tsv} lacks, and writes them into it. Its arguments are Hive's URL,
 * Spark's URL and the user; the password is in {@code VARVE_PASSWORD}. Both servers must run in UTC.
 */
public final class Recorder {
    private static final int BATCH = 16;

    private final Connection server;
    private final Map<String, String> answers = new HashMap<>();

    private Recorder(Connection server) {
        this.server = server;
    }

    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        Class.forName("org.apache.hive.jdbc.HiveDriver");
        List<RecordedCase> cases = RecordedCase.readAll();
        List<RecordedCase> open = cases.stream()
                .filter(one -> one.isCase() && one.hive().isEmpty())
                .toList();
        CompletableFuture<Map<String, String>> hive =
                CompletableFuture.supplyAsync(() -> record(arguments[0], arguments[2], List.of(), open));
        Map<String, String> spark =
                record(arguments[1], arguments[2], List.of("set spark.sql.ansi.enabled=false"), open);
        Files.write(
                RecordedCase.FILE,
                cases.stream()
                        .map(one -> new RecordedCase(
                                one.sql(),
                                hive.join().getOrDefault(one.sql(), one.hive()),
                                spark.getOrDefault(one.sql(), one.spark())))
                        .map(RecordedCase::line)
                        .toList());
    }

    private static Map<String, String> record(
            String url, String user, List<String> settings, List<RecordedCase> cases) {
        try (Connection server = DriverManager.getConnection(url, user, System.getenv("VARVE_PASSWORD"));
                java.sql.Statement handle = server.createStatement()) {
            for (String setting : settings) {
                handle.execute(setting);
            }
            Recorder recorder = new Recorder(server);
            List<RecordedCase> expressions =
                    cases.stream().filter(one -> !one.isQuery()).toList();
            for (int from = 0; from < expressions.size(); from += BATCH) {
                recorder.ask(expressions.subList(from, Math.min(expressions.size(), from + BATCH)));
            }
            for (RecordedCase query :
                    cases.stream().filter(RecordedCase::isQuery).toList()) {
                recorder.ask(List.of(query));
            }
            return recorder.answers;
        } catch (SQLException e) {
            throw new IllegalStateException("cannot record from " + url, e);
        }
    }

    /** Several expressions go in one query, which is halved until the ones that the server rejects stand alone. */
    private void ask(List<RecordedCase> batch) throws SQLException {
        RecordedCase first = batch.get(0);
        String sql = first.isQuery()
                ? first.query()
                : batch.stream().map(RecordedCase::items).collect(Collectors.joining(", ", "select ", ""));
        try (java.sql.Statement handle = server.createStatement()) {
            List<List<String>> rows = RecordedCase.rows(handle.executeQuery(sql));
            for (int i = 0; i < batch.size(); i++) {
                RecordedCase one = batch.get(i);
                answers.put(
                        one.sql(),
                        one.answer(one.isQuery() ? rows : List.of(rows.get(0).subList(2 * i, 2 * i + 2))));
            }
        } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).startsWith("08") && !server.isValid(10)) {
                throw e;
            }
            if (batch.size() == 1) {
                answers.put(first.sql(), RecordedCase.REJECTED);
            } else {
                ask(batch.subList(0, batch.size() / 2));
                ask(batch.subList(batch.size() / 2, batch.size()));
            }
        }
    }
}
