package dev.varve.syntax.tree;

/** Rebuilds each kind of expression around its rewritten children. */
record ExprChildren(Children parts) implements Expr.Visitor<Expr> {
    @Override
    public Expr literal(Expr.Literal node) {
        return node;
    }

    @Override
    public Expr parameter(Expr.Parameter node) {
        return node;
    }

    @Override
    public Expr column(Expr.Column node) {
        return node;
    }

    @Override
    public Expr star(Expr.Star node) {
        return new Expr.Star(
                node.span().rewritten(), node.qualifier(), node.except(), parts.items(node.replacements()));
    }

    @Override
    public Expr call(Expr.Call node) {
        return new Expr.Call(
                node.span().rewritten(), node.name(), parts.exprs(node.arguments()), modifiers(node.modifiers()));
    }

    @Override
    public Expr keywordCall(Expr.KeywordCall node) {
        return new Expr.KeywordCall(node.span().rewritten(), node.name(), node.words(), parts.exprs(node.arguments()));
    }

    @Override
    public Expr over(Expr.Over node) {
        return new Expr.Over(node.span().rewritten(), parts.inside(node.call()), parts.window(node.window()));
    }

    @Override
    public Expr unary(Expr.Unary node) {
        return new Expr.Unary(node.span().rewritten(), node.operator(), parts.expr(node.operand()));
    }

    @Override
    public Expr binary(Expr.Binary node) {
        return new Expr.Binary(
                node.span().rewritten(), node.operator(), parts.expr(node.left()), parts.expr(node.right()));
    }

    @Override
    public Expr logical(Expr.Logical node) {
        return new Expr.Logical(node.span().rewritten(), node.operator(), parts.exprs(node.operands()));
    }

    @Override
    public Expr between(Expr.Between node) {
        return new Expr.Between(
                node.span().rewritten(),
                parts.expr(node.value()),
                node.negated(),
                parts.expr(node.low()),
                parts.expr(node.high()));
    }

    @Override
    public Expr inList(Expr.InList node) {
        return new Expr.InList(
                node.span().rewritten(), parts.expr(node.value()), node.negated(), parts.exprs(node.items()));
    }

    @Override
    public Expr inQuery(Expr.InQuery node) {
        return new Expr.InQuery(
                node.span().rewritten(), parts.expr(node.value()), node.negated(), parts.query(node.query()));
    }

    @Override
    public Expr quantified(Expr.Quantified node) {
        return new Expr.Quantified(
                node.span().rewritten(),
                parts.expr(node.value()),
                node.operator(),
                node.all(),
                parts.query(node.query()));
    }

    @Override
    public Expr exists(Expr.Exists node) {
        return new Expr.Exists(node.span().rewritten(), parts.query(node.query()));
    }

    @Override
    public Expr subquery(Expr.Subquery node) {
        return new Expr.Subquery(node.span().rewritten(), parts.query(node.query()));
    }

    @Override
    public Expr like(Expr.Like node) {
        return new Expr.Like(
                node.span().rewritten(),
                node.kind(),
                parts.expr(node.value()),
                node.negated(),
                parts.expr(node.pattern()),
                parts.optional(node.escape()));
    }

    @Override
    public Expr is(Expr.Is node) {
        return new Expr.Is(node.span().rewritten(), parts.expr(node.value()), node.negated(), node.test());
    }

    @Override
    public Expr caseOf(Expr.Case node) {
        return new Expr.Case(
                node.span().rewritten(),
                parts.optional(node.operand()),
                Children.each(
                        node.branches(),
                        when -> new Expr.Case.When(parts.expr(when.condition()), parts.expr(when.result()))),
                parts.optional(node.otherwise()));
    }

    @Override
    public Expr cast(Expr.Cast node) {
        return new Expr.Cast(node.span().rewritten(), parts.expr(node.value()), node.type(), node.isTry());
    }

    @Override
    public Expr interval(Expr.Interval node) {
        return new Expr.Interval(node.span().rewritten(), parts.expr(node.value()), node.unit());
    }

    @Override
    public Expr index(Expr.Index node) {
        return new Expr.Index(node.span().rewritten(), parts.expr(node.base()), parts.expr(node.index()));
    }

    @Override
    public Expr member(Expr.Member node) {
        return new Expr.Member(node.span().rewritten(), parts.expr(node.base()), node.name());
    }

    @Override
    public Expr row(Expr.Row node) {
        return new Expr.Row(node.span().rewritten(), parts.exprs(node.items()));
    }

    @Override
    public Expr lambda(Expr.Lambda node) {
        return new Expr.Lambda(node.span().rewritten(), node.parameters(), parts.expr(node.body()));
    }

    @Override
    public Expr opaque(Expr.Opaque node) {
        return new Expr.Opaque(node.span().rewritten(), node.what(), parts.exprs(node.operands()));
    }

    private Expr.Call.Modifiers modifiers(Expr.Call.Modifiers old) {
        return new Expr.Call.Modifiers(
                old.distinct(), old.ignoreNulls(), parts.sortKeys(old.order()), parts.optional(old.filter()));
    }
}
