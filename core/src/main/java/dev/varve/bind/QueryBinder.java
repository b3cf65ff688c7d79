package dev.varve.bind;

import dev.varve.syntax.tree.Children;
import dev.varve.syntax.tree.DataType;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.Rewriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds queries, given the CTEs that are visible to them. */
record QueryBinder(Session session, Binding binding, Map<String, Query.With.Cte> ctes) {
    List<Field> bind(Query query, @Nullable Scope outer) {
        List<Field> outputs = query.accept(new Results(this, outer));
        binding.fields.put(query, outputs);
        return outputs;
    }

    DataType bind(Expr expr, Scope scope) {
        return new ExprBinder(this, scope, Map.of()).bind(expr);
    }

    Scope from(Relation relation, @Nullable Scope outer) {
        return relation.accept(new RelationBinder(this, Scope.empty(outer)));
    }

    private QueryBinder seeing(Query.With.Cte cte) {
        Map<String, Query.With.Cte> more = new HashMap<>(ctes);
        more.put(cte.alias().name().key(), cte);
        return new QueryBinder(session, binding, more);
    }

    private record Results(QueryBinder binder, @Nullable Scope outer) implements Query.Visitor<List<Field>> {
        @Override
        public List<Field> select(Query.Select node) {
            return new SelectBinder(binder, node, outer).bind().aliases();
        }

        @Override
        public List<Field> setOperation(Query.SetOperation node) {
            List<List<Field>> branches = new ArrayList<>();
            for (Query branch : node.branches()) {
                branches.add(binder.bind(branch, outer));
                // A recursive CTE's later branches see the columns of its first.
                binder.binding.fields.putIfAbsent(node, branches.get(0));
            }
            List<Field> first = branches.get(0);
            return IntStream.range(0, first.size())
                    .mapToObj(i -> {
                        String name = first.get(i).name();
                        List<Field> inputs = branches.stream()
                                .flatMap(branch -> at(branch, i, name).stream())
                                .toList();
                        return new Field(
                                name,
                                common(inputs.stream().map(Field::type).toList()),
                                new Field.Origin.Passed(inputs),
                                null);
                    })
                    .toList();
        }

        /** A branch's field by position or, where a wildcard hides the positions, by name. */
        private static Optional<Field> at(List<Field> branch, int position, String name) {
            Optional<Field> hidden = branch.stream()
                    .limit(position + 1L)
                    .filter(Field::isWildcard)
                    .findFirst();
            return hidden.isPresent()
                    ? hidden.map(wildcard -> name.equals(wildcard.name()) ? wildcard : wildcard.narrow(name))
                    : position < branch.size() ? Optional.of(branch.get(position)) : Optional.empty();
        }

        @Override
        public List<Field> values(Query.Values node) {
            Scope scope = Scope.empty(outer);
            return IntStream.range(
                            0, node.rows().stream().mapToInt(List::size).max().orElse(0))
                    .mapToObj(i -> {
                        List<Expr> cells = node.rows().stream()
                                .filter(row -> i < row.size())
                                .map(row -> row.get(i))
                                .toList();
                        return new Field(
                                "col" + (i + 1),
                                common(cells.stream()
                                        .map(cell -> binder.bind(cell, scope))
                                        .toList()),
                                new Field.Origin.Gathered(cells),
                                null);
                    })
                    .toList();
        }

        private DataType common(List<DataType> types) {
            return Coercion.common(types, binder.session.dialect());
        }

        @Override
        public List<Field> with(Query.With node) {
            QueryBinder visible = binder;
            for (Query.With.Cte cte : node.ctes()) {
                QueryBinder next = visible.seeing(cte);
                (node.recursive() ? next : visible).bind(cte.query(), outer);
                visible = next;
            }
            return visible.bind(node.body(), outer);
        }

        @Override
        public List<Field> ordered(Query.Ordered node) {
            Scope scope = node.body() instanceof Query.Select select
                    ? new SelectBinder(binder, select, outer).bind()
                    : Scope.empty(outer).withAliases(binder.bind(node.body(), outer), true);
            binder.binding.fields.put(node.body(), scope.aliases());
            Children.map(node, new Rewriter() {
                @Override
                public Expr expr(Expr expr) {
                    binder.bind(expr, scope);
                    return expr;
                }

                @Override
                public Query query(Query body) {
                    return body;
                }
            });
            return scope.aliases();
        }
    }
}
