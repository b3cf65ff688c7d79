package dev.varve.bind;

import dev.varve.source.Dialect;
import dev.varve.syntax.tree.DataType;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.SelectItem;
import dev.varve.syntax.tree.Walk;
import dev.varve.syntax.tree.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds one SELECT block, clause by clause. */
final class SelectBinder {
    private final QueryBinder queries;
    private final Binding binding;
    private final Query.Select select;
    private final Scope from;
    private final List<Field> results = new ArrayList<>();
    private final List<Field> aliased = new ArrayList<>();

    SelectBinder(QueryBinder queries, Query.Select select, @Nullable Scope outer) {
        this.queries = queries;
        this.binding = queries.binding();
        this.select = select;
        this.from = select.from() == null ? Scope.empty(outer) : queries.from(select.from(), outer);
    }

    /** The scope of an ORDER BY after this block, whose aliases are the block's results. */
    Scope bind() {
        bind(select.where(), from);
        for (SelectItem item : select.items()) {
            List<Field> fields = resultsOf(item);
            binding.fields.put(item, fields);
            results.addAll(fields);
            if (!item.aliases().isEmpty()) {
                aliased.addAll(fields);
            }
        }
        // `nvl(a, 0) as a ... group by nvl(a, 0)` means the table's column, even if no schema lists it.
        Scope late = from.withAliases(
                aliased.stream().filter(field -> !mentionsOwnName(field)).toList(), false);
        if (select.groupBy() != null) {
            select.groupBy().keys().forEach(key -> bind(key, late));
        }
        bind(select.having(), late);
        bind(select.qualify(), late);
        for (Window.Named named : select.windows()) {
            named.window().partitionBy().forEach(key -> bind(key, from));
            named.window().orderBy().forEach(key -> bind(key.expr(), from));
        }
        return from.withAliases(List.copyOf(results), true);
    }

    private boolean mentionsOwnName(Field field) {
        return field.origin() instanceof Field.Origin.Computed computed
                && Walk.local(computed.expr(), Expr.Column.class).stream()
                        .anyMatch(column -> column.last().key().equals(field.name()));
    }

    private void bind(@Nullable Expr expr, Scope scope) {
        if (expr != null) {
            queries.bind(expr, scope);
        }
    }

    private List<Field> resultsOf(SelectItem item) {
        Expr expr = item.expr();
        Optional<List<Field>> expansion = expansion(expr);
        if (expansion.isPresent()) {
            binding.fields.put(expr, expansion.get());
            return expansion.get().stream()
                    .map(field -> field.passed(field.name(), null))
                    .toList();
        }
        DataType type = queries.bind(expr, itemScope());
        if (expr instanceof Expr.Call call
                && (Functions.isGenerator(call) || item.aliases().size() > 1)) {
            return Generators.fields(call, item.aliases(), binding, null);
        }
        if (item.aliases().size() > 1) {
            return item.aliases().stream()
                    .map(alias -> new Field(alias.key(), type, new Field.Origin.Computed(expr), null))
                    .toList();
        }
        return List.of(new Field(
                item.name().map(Name::key).orElse("_c" + results.size()), type, new Field.Origin.Computed(expr), null));
    }

    /** Spark and DuckDB let an item use an earlier one's alias, if the FROM clause surely has no such column. */
    private Scope itemScope() {
        boolean lateralAliases = binding.dialect() == Dialect.SPARK || binding.dialect() == Dialect.DUCKDB;
        return lateralAliases
                        && !aliased.isEmpty()
                        && from.sources().stream()
                                .allMatch(source -> source.named("*").isEmpty())
                ? from.withAliases(aliased, false)
                : from;
    }

    private Optional<List<Field>> expansion(Expr expr) {
        if (expr instanceof Expr.Star star) {
            Set<String> except = star.except().stream().map(Name::key).collect(Collectors.toSet());
            return Optional.of(visible(star.qualifier())
                    .filter(field -> !except.contains(field.name()))
                    .toList());
        }
        if (expr instanceof Expr.Column column) {
            return ColumnPatterns.of(column, binding.dialect())
                    .map(pattern -> visible(
                                    column.parts().subList(0, column.parts().size() - 1))
                            .filter(field -> field.isWildcard()
                                    || pattern.matcher(field.name()).matches())
                            .toList());
        }
        return Optional.empty();
    }

    private Stream<Field> visible(List<Name> qualifier) {
        return qualifier.isEmpty()
                ? from.fields().stream()
                : from.sources().stream()
                        .filter(source -> source.answersTo(qualifier))
                        .flatMap(source -> source.fields().stream());
    }
}
