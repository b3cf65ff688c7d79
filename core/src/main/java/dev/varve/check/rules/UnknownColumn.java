package dev.varve.check.rules;

import dev.varve.bind.Field;
import dev.varve.bind.Resolution;
import dev.varve.bind.Source;
import dev.varve.bind.TableName;
import dev.varve.bind.TableSchema;
import dev.varve.check.facts.Project;
import dev.varve.check.facts.StatementFacts;
import dev.varve.check.facts.Target;
import dev.varve.source.Diagnostic;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.MergeClause;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.PartitionValue;
import dev.varve.syntax.tree.Statement;
import java.util.List;
import java.util.stream.Stream;

/** A column that is read or written, where every table that could hold it is known and none does. */
final class UnknownColumn implements StatementCheck {
    @Override
    public String code() {
        return "unknown-column";
    }

    @Override
    public Stream<Diagnostic> inspect(StatementFacts statement, Project project) {
        Stream<Diagnostic> read = statement
                .columns()
                .flatMap(column -> statement.binding().resolve(column) instanceof Resolution.Unknown unknown
                                && !UnknownAlias.explains(column, unknown)
                        ? Stream.of(unknown(column, unknown.visible()))
                        : Stream.empty());
        Stream<Diagnostic> written = statement.target().flatMap(Target::schema).stream()
                .flatMap(schema -> written(statement.statement())
                        .filter(name -> !name.text().contains("${")
                                && schema.column(name.key()).isEmpty())
                        .map(name -> report(
                                name,
                                " in `" + schema.name() + "`",
                                schema.columns().stream()
                                        .map(TableSchema.Column::name)
                                        .toList())));
        return Stream.concat(read, written);
    }

    private static Stream<Name> written(Statement statement) {
        if (statement instanceof Statement.Insert insert) {
            return Stream.concat(
                    insert.columns().stream(), insert.partition().stream().map(PartitionValue::column));
        }
        return statement instanceof Statement.Merge merge
                ? merge.clauses().stream()
                        .flatMap(clause -> clause instanceof MergeClause.Insert insert
                                ? insert.columns().stream()
                                : Stream.empty())
                : Stream.empty();
    }

    private Diagnostic unknown(Expr.Column column, List<Source> visible) {
        List<Name> parts = column.parts();
        for (int i = parts.size() - 2; i >= 0; i--) {
            String qualifier = parts.get(i).key();
            for (Source source : visible) {
                if (source.alias().map(Name::key).filter(qualifier::equals).isPresent()) {
                    String owner = source.table().map(TableName::toString).orElse(qualifier);
                    return report(parts.get(i + 1), " in `" + owner + "`", columns(List.of(source)));
                }
            }
        }
        return report(column.last(), "", columns(visible));
    }

    private Diagnostic report(Name name, String where, List<String> columns) {
        return error("no column `" + name.text() + "`" + where + Wording.didYouMean(name.key(), columns))
                .at(name.span())
                .help(columns.isEmpty() ? "if it is a value, quote it" : "the columns are " + Wording.names(columns));
    }

    private static List<String> columns(List<Source> sources) {
        return sources.stream()
                .flatMap(source -> source.fields().stream())
                .map(Field::name)
                .distinct()
                .toList();
    }
}
