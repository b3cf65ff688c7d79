package dev.varve.check.rules;

import dev.varve.bind.TableName;
import dev.varve.check.facts.Project;
import dev.varve.check.facts.RunDates;
import dev.varve.check.facts.Spelling;
import dev.varve.check.facts.StatementFacts;
import dev.varve.source.Diagnostic;
import dev.varve.source.Dialect;
import dev.varve.syntax.tree.Expr;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Partitions are compared as text, so 20240229 neither equals 2024-02-29 nor sorts beside it. And the date functions
 * of Hive and Spark answer NULL for 20240229.
 */
final class DateSpellingMismatch implements StatementCheck {
    /** Functions, and how many of their first arguments are dates. */
    private static final Map<String, Integer> READS_DATES = Map.ofEntries(
            Map.entry("datediff", 2),
            Map.entry("months_between", 2),
            Map.entry("date_add", 1),
            Map.entry("date_sub", 1),
            Map.entry("add_months", 1),
            Map.entry("last_day", 1),
            Map.entry("next_day", 1),
            Map.entry("date_format", 1),
            Map.entry("weekofyear", 1),
            Map.entry("year", 1),
            Map.entry("month", 1));

    @Override
    public String code() {
        return "date-spelling";
    }

    @Override
    public Stream<Diagnostic> inspect(StatementFacts statement, Project project) {
        Stream<Diagnostic> read = statement
                .comparisons()
                .flatMap(test -> statement
                        .partition(test.column())
                        .flatMap(column ->
                                compare(test.value(), column.table(), column.name(), statement.dates(), project))
                        .stream());
        Stream<Diagnostic> written = statement.writtenPartition().stream()
                .flatMap(partition -> Optional.ofNullable(partition.value())
                        .flatMap(value -> compare(
                                value,
                                statement.target().orElseThrow().name(),
                                partition.column().key(),
                                statement.dates(),
                                project))
                        .stream());
        return Stream.of(read, written, arguments(statement)).flatMap(Function.identity());
    }

    /** Two spellings that both follow {@code --from} can be compared with each other, but not with a fixed one. */
    private Optional<Diagnostic> compare(Expr value, TableName table, String column, RunDates dates, Project project) {
        List<Project.Evidence> known = project.spellings(table, column);
        if (known.isEmpty()) {
            return Optional.empty();
        }
        return dates.sample(value)
                .flatMap(Spelling::of)
                .flatMap(spelling -> known.stream()
                        .filter(evidence -> evidence.certain() == dates.isSpellingKnown(value))
                        .findFirst()
                        .filter(evidence -> evidence.spelling() != spelling)
                        .map(evidence -> warning("this date is spelled " + spelling + ", but `" + table + "." + column
                                        + "` holds " + evidence.spelling())
                                .label(value.span(), "partitions are compared as text")
                                .help("spell it " + evidence.spelling() + ", " + evidence.source())));
    }

    private Stream<Diagnostic> arguments(StatementFacts statement) {
        if (statement.dialect() != Dialect.HIVE && statement.dialect() != Dialect.SPARK) {
            return Stream.empty();
        }
        RunDates dates = statement.dates();
        return statement
                .all(Expr.Call.class)
                .flatMap(call -> call.arguments().stream()
                        .limit(READS_DATES.getOrDefault(call.name(), 0))
                        .filter(date -> dates.sample(date).flatMap(Spelling::of).equals(Optional.of(Spelling.COMPACT)))
                        .filter(dates::isSpellingKnown)
                        .map(date -> warning("`" + call.name() + "` cannot read a date spelled " + Spelling.COMPACT
                                        + " and gives NULL")
                                .at(date.span())
                                .help("write from_unixtime(unix_timestamp(" + Wording.text(date)
                                        + ", 'yyyyMMdd'), 'yyyy-MM-dd')")));
    }
}
