package dev.varve.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rebuilds each kind of query and relation around its rewritten children. */
record QueryChildren(Children parts) implements Query.Visitor<Query>, Relation.Visitor<Relation> {
    @Override
    public Query select(Query.Select node) {
        return new Query.Select(
                node.span().rewritten(),
                node.hints(),
                node.distinct(),
                parts.items(node.items()),
                parts.optional(node.from()),
                parts.optional(node.where()),
                groupBy(node.groupBy()),
                parts.optional(node.having()),
                Children.each(node.windows(), named -> new Window.Named(named.name(), parts.window(named.window()))),
                parts.optional(node.qualify()));
    }

    @Override
    public Query setOperation(Query.SetOperation node) {
        return new Query.SetOperation(
                node.span().rewritten(), node.operator(), node.all(), Children.each(node.branches(), parts::query));
    }

    @Override
    public Query values(Query.Values node) {
        return new Query.Values(node.span().rewritten(), Children.each(node.rows(), parts::exprs));
    }

    @Override
    public Query with(Query.With node) {
        return new Query.With(
                node.span().rewritten(),
                node.recursive(),
                Children.each(
                        node.ctes(),
                        cte -> new Query.With.Cte(cte.span().rewritten(), cte.alias(), parts.query(cte.query()))),
                parts.query(node.body()));
    }

    @Override
    public Query ordered(Query.Ordered node) {
        return new Query.Ordered(
                node.span().rewritten(),
                parts.query(node.body()),
                parts.sortKeys(node.orderBy()),
                parts.exprs(node.distributeBy()),
                parts.sortKeys(node.sortBy()),
                parts.optional(node.limit()),
                parts.optional(node.offset()));
    }

    @Override
    public Relation table(Relation.Table node) {
        return node;
    }

    @Override
    public Relation derived(Relation.Derived node) {
        return new Relation.Derived(node.span().rewritten(), parts.query(node.query()), node.alias(), node.lateral());
    }

    @Override
    public Relation join(Relation.Join node) {
        return new Relation.Join(
                node.span().rewritten(),
                node.kind(),
                parts.relation(node.left()),
                parts.relation(node.right()),
                parts.optional(node.on()),
                node.using(),
                node.natural());
    }

    @Override
    public Relation lateralView(Relation.LateralView node) {
        return new Relation.LateralView(
                node.span().rewritten(),
                parts.relation(node.input()),
                node.outer(),
                parts.inside(node.generator()),
                node.alias(),
                node.columns());
    }

    @Override
    public Relation tableFunction(Relation.TableFunction node) {
        return new Relation.TableFunction(node.span().rewritten(), parts.inside(node.call()), node.alias());
    }

    @Override
    public Relation pivot(Relation.Pivot node) {
        return new Relation.Pivot(
                node.span().rewritten(),
                parts.relation(node.input()),
                parts.items(node.aggregates()),
                parts.exprs(node.keys()),
                parts.items(node.values()),
                node.alias());
    }

    @Override
    public Relation unpivot(Relation.Unpivot node) {
        return new Relation.Unpivot(
                node.span().rewritten(),
                parts.relation(node.input()),
                node.includeNulls(),
                node.valueColumns(),
                node.nameColumn(),
                parts.items(node.columns()),
                node.alias());
    }

    private @Nullable GroupBy groupBy(@Nullable GroupBy old) {
        if (old == null) {
            return null;
        }
        List<GroupBy.Element> elements = Children.each(
                old.elements(),
                element -> new GroupBy.Element(element.kind(), Children.each(element.groups(), parts::exprs)));
        return new GroupBy(elements, parts.exprs(old.declared()), old.all());
    }
}
