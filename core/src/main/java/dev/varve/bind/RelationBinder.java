package dev.varve.bind;

import dev.varve.syntax.tree.Alias;
import dev.varve.syntax.tree.DataType;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.SelectItem;
import dev.varve.syntax.tree.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds a FROM clause. {@code left} holds the relations that a lateral member may refer to. */
record RelationBinder(QueryBinder queries, Scope left) implements Relation.Visitor<Scope> {
    @Override
    public Scope table(Relation.Table node) {
        Alias alias = node.alias() == null ? new Alias(node.name().last(), List.of()) : node.alias();
        Query.With.Cte cte = node.name().parts().size() == 1
                ? queries.ctes().get(node.name().last().key())
                : null;
        if (cte != null) {
            queries.binding().ctes.put(node, cte);
            List<Name> names = alias.columns().isEmpty() ? cte.alias().columns() : alias.columns();
            return only(node, alias.name(), null, passed(queries.binding().outputs(cte.query()), names, node));
        }
        TableName name = queries.session().resolve(node.name());
        Field.Origin stored = new Field.Origin.Stored(name);
        List<Field> fields = queries.session()
                .table(name)
                .map(schema -> schema.columns().stream()
                        .map(column -> new Field(column.name(), column.type(), stored, node))
                        .toList())
                .orElseGet(() -> List.of(Field.wildcard(stored, node)));
        return only(
                node, alias.name(), name, alias.columns().isEmpty() ? fields : passed(fields, alias.columns(), node));
    }

    @Override
    public Scope derived(Relation.Derived node) {
        return aliased(node, node.alias(), queries.bind(node.query(), node.lateral() ? left : left.outer()));
    }

    @Override
    public Scope join(Relation.Join node) {
        Scope first = node.left().accept(this);
        Scope second = node.right().accept(new RelationBinder(queries, left.plus(first)));
        Scope both = first.plus(second);
        if (node.on() != null) {
            queries.bind(node.on(), both);
        }
        if (node.kind() == Relation.Join.Kind.SEMI || node.kind() == Relation.Join.Kind.ANTI) {
            return first;
        }
        List<Name> shared = !node.natural()
                ? node.using()
                : first.fields().stream()
                        .filter(field -> !field.isWildcard())
                        .map(Field::name)
                        .filter(name -> second.fields().stream()
                                .anyMatch(other -> other.name().equals(name)))
                        .map(Name::of)
                        .toList();
        if (shared.isEmpty()) {
            return both;
        }
        List<Field> merged =
                shared.stream().map(name -> merge(node, name, first, second)).toList();
        List<Field> rest = both.fields().stream()
                .filter(field -> shared.stream().noneMatch(name -> name.key().equals(field.name())))
                .toList();
        return new Scope(
                both.outer(),
                both.sources(),
                Scope.concat(merged, rest),
                Scope.concat(both.merged(), merged),
                List.of(),
                false);
    }

    private Field merge(Relation.Join node, Name name, Scope first, Scope second) {
        List<Scope> sides = switch (node.kind()) {
            case FULL -> List.of(first, second);
            case RIGHT -> List.of(second);
            default -> List.of(first);
        };
        List<Field> inputs = sides.stream()
                .flatMap(side -> side.resolve(List.of(name)) instanceof Resolution.Found found
                        ? Stream.of(found.field())
                        : Stream.empty())
                .toList();
        return new Field(
                name.key(),
                Coercion.common(
                        inputs.stream().map(Field::type).toList(),
                        queries.session().dialect()),
                new Field.Origin.Passed(inputs),
                node);
    }

    @Override
    public Scope lateralView(Relation.LateralView node) {
        Scope input = node.input().accept(this);
        queries.bind(node.generator(), input);
        return input.plus(only(
                node,
                node.alias(),
                null,
                Generators.fields(node.generator(), node.columns(), queries.binding(), node)));
    }

    @Override
    public Scope tableFunction(Relation.TableFunction node) {
        queries.bind(node.call(), left);
        Alias alias = node.alias();
        return only(
                node,
                alias == null ? null : alias.name(),
                null,
                Generators.fields(node.call(), alias == null ? List.of() : alias.columns(), queries.binding(), node));
    }

    @Override
    public Scope pivot(Relation.Pivot node) {
        Scope input = node.input().accept(this);
        List<Field> fields = untouched(
                input,
                Stream.concat(node.aggregates().stream().map(SelectItem::expr), node.keys().stream())
                        .toList());
        for (SelectItem value : node.values()) {
            String name = value.name()
                    .map(Name::key)
                    .orElseGet(() -> value.expr() instanceof Expr.Literal literal
                            ? literal.value().toLowerCase(Locale.ROOT)
                            : value.span().text());
            for (SelectItem aggregate : node.aggregates()) {
                String suffix = node.aggregates().size() == 1
                        ? ""
                        : "_"
                                + aggregate
                                        .name()
                                        .map(Name::key)
                                        .orElse(aggregate.span().text());
                fields.add(new Field(
                        name + suffix,
                        queries.binding().typeOf(aggregate.expr()),
                        new Field.Origin.Gathered(List.of(aggregate.expr())),
                        null));
            }
        }
        return aliased(node, node.alias(), fields);
    }

    @Override
    public Scope unpivot(Relation.Unpivot node) {
        List<Expr> groups = node.columns().stream().map(SelectItem::expr).toList();
        List<Field> fields = untouched(node.input().accept(this), groups);
        fields.add(
                new Field(node.nameColumn().key(), DataType.Scalar.STRING, new Field.Origin.Gathered(List.of()), null));
        for (int i = 0; i < node.valueColumns().size(); i++) {
            int position = i;
            List<Expr> cells = groups.stream()
                    .map(group -> group instanceof Expr.Row row
                                    && position < row.items().size()
                            ? row.items().get(position)
                            : group)
                    .toList();
            DataType type = Coercion.common(
                    cells.stream().map(queries.binding()::typeOf).toList(),
                    queries.session().dialect());
            fields.add(new Field(node.valueColumns().get(i).key(), type, new Field.Origin.Gathered(cells), null));
        }
        return aliased(node, node.alias(), fields);
    }

    /** Binds the expressions, and gives the input's fields that none of them uses. */
    private List<Field> untouched(Scope input, List<Expr> exprs) {
        List<Field> fields = new ArrayList<>(input.fields());
        for (Expr expr : exprs) {
            queries.bind(expr, input);
            Walk.local(expr, Expr.Column.class)
                    .forEach(column -> queries.binding().field(column).ifPresent(fields::remove));
        }
        return fields;
    }

    private Scope aliased(Relation node, @Nullable Alias alias, List<Field> inner) {
        return only(
                node,
                alias == null ? null : alias.name(),
                null,
                passed(inner, alias == null ? List.of() : alias.columns(), node));
    }

    private static List<Field> passed(List<Field> inner, List<Name> names, Relation through) {
        if (!names.isEmpty() && inner.stream().anyMatch(Field::isWildcard)) {
            return names.stream()
                    .map(name ->
                            new Field(name.key(), DataType.Scalar.UNKNOWN, new Field.Origin.Unsure(inner), through))
                    .toList();
        }
        return IntStream.range(0, inner.size())
                .mapToObj(i -> inner.get(i)
                        .passed(
                                i < names.size()
                                        ? names.get(i).key()
                                        : inner.get(i).name(),
                                through))
                .toList();
    }

    private Scope only(Relation node, @Nullable Name alias, @Nullable TableName table, List<Field> fields) {
        Source source = new Source(node, alias, table, fields);
        queries.binding().sources.put(node, source);
        return Scope.empty(left.outer()).plus(source);
    }
}
