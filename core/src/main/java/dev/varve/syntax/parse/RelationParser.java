package dev.varve.syntax.parse;

import dev.varve.source.Dialect;
import dev.varve.source.Span;
import dev.varve.syntax.tree.Alias;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.SelectItem;
import dev.varve.syntax.tree.TableRef;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The FROM clause. */
record RelationParser(Cursor in, QueryParser queries, ExprParser exprs) {
    /** In Hive a comma is one more join, taken from left to right; elsewhere it binds looser than JOIN. */
    Relation from() {
        int start = in.mark();
        Relation left = joins(primary(), start);
        while (in.accept(",")) {
            int rightStart = in.mark();
            Relation right = in.dialect() == Dialect.HIVE
                    ? withViews(primary(), rightStart)
                    : joins(primary(), rightStart, false);
            left = joins(
                    new Relation.Join(in.since(start), Relation.Join.Kind.COMMA, left, right, null, List.of(), false),
                    start);
        }
        return left;
    }

    private Relation joins(Relation first, int start) {
        return joins(first, start, true);
    }

    private Relation joins(Relation first, int start, boolean views) {
        Relation left = first;
        while (true) {
            left = views ? withViews(left, start) : left;
            boolean natural = in.accept("natural");
            Relation.Join.Kind kind = joinKind();
            if (kind == null) {
                return left;
            }
            int rightStart = in.mark();
            Relation right = in.dialect() == Dialect.SPARK ? primary() : withViews(primary(), rightStart);
            Expr on = in.accept("on") ? exprs.expr() : null;
            List<Name> using = on == null && in.accept("using") ? in.parenthesised(in::name) : List.of();
            left = new Relation.Join(in.since(start), kind, left, right, on, using, natural);
        }
    }

    private Relation.Join.@Nullable Kind joinKind() {
        Relation.Join.Kind kind;
        if (in.accept("left", "semi") || in.accept("semi")) {
            kind = Relation.Join.Kind.SEMI;
        } else if (in.accept("left", "anti") || in.accept("anti")) {
            kind = Relation.Join.Kind.ANTI;
        } else if (in.is("left") || in.is("right") || in.is("full") || in.is("cross") || in.is("inner")) {
            kind = Relation.Join.Kind.valueOf(in.next().value().toUpperCase(Locale.ROOT));
            in.accept("outer");
        } else if (in.is("join")) {
            kind = Relation.Join.Kind.INNER;
        } else {
            return null;
        }
        in.expect("join");
        return kind;
    }

    private Relation withViews(Relation input, int start) {
        return lateralViews(input, in.since(start));
    }

    /** The lateral views that follow a relation whose text is at {@code origin}. */
    Relation lateralViews(Relation input, Span origin) {
        Relation result = input;
        for (int start = in.mark(); in.accept("lateral", "view"); ) {
            boolean outer = in.accept("outer");
            Expr.Call generator = exprs.call();
            Name alias = in.atBareAlias() ? in.name() : null;
            List<Name> columns = in.accept("as") || in.atBareAlias() ? viewColumns() : List.of();
            Span own = in.since(start);
            Span span = origin.isKnown() ? own.file().span(origin.start(), own.end()) : own.rewritten();
            result = new Relation.LateralView(span, result, outer, generator, alias, columns);
        }
        return result;
    }

    private List<Name> viewColumns() {
        return in.is("(") ? in.parenthesised(in::name) : in.list(in::name);
    }

    Relation primary() {
        int start = in.mark();
        Relation relation = in.nested(() -> source(start));
        while (atPivot()) {
            relation = in.next().is("pivot") ? pivot(relation, start) : unpivot(relation, start);
        }
        return relation;
    }

    private Relation source(int start) {
        boolean lateral = in.accept("lateral");
        if (queries.atSubquery() || (in.is("values") && !in.peek(1).is("."))) {
            Query query = in.is("(") ? queries.subquery() : queries.values();
            Alias alias = alias();
            return new Relation.Derived(in.since(start), query, alias, lateral);
        }
        if (in.accept("(")) {
            Relation inner = from();
            in.expect(")");
            Alias alias = alias();
            if (alias == null) {
                return inner;
            }
            Expr star = new Expr.Star(inner.span().rewritten(), List.of(), List.of());
            return new Relation.Derived(
                    in.since(start), Query.Select.of(List.of(SelectItem.of(star)), inner), alias, false);
        }
        int nameStart = in.mark();
        in.tableRef();
        boolean function = in.is("(");
        in.reset(nameStart);
        if (!function) {
            return table();
        }
        Expr.Call call = exprs.call();
        Alias alias = alias();
        return new Relation.TableFunction(in.since(start), call, alias);
    }

    Relation.Table table() {
        int start = in.mark();
        TableRef name = in.tableRef();
        String sample = sample();
        Alias alias = alias();
        sample += sample();
        return new Relation.Table(in.since(start), name, alias, sample);
    }

    private String sample() {
        int start = in.mark();
        if (in.accept("tablesample")) {
            in.skip();
            if (in.accept("repeatable")) {
                in.skip();
            }
        } else if (in.accept("version", "as", "of")
                || in.accept("timestamp", "as", "of")
                || in.accept("for", "system_time", "as", "of")
                || in.accept("for", "system_version", "as", "of")) {
            exprs.value();
        }
        return in.since(start).text();
    }

    private @Nullable Alias alias() {
        boolean beginsJoin = (in.is("semi") || in.is("anti")) && in.peek(1).is("join");
        if (!in.accept("as") && (!in.atBareAlias() || beginsJoin || atPivot())) {
            return null;
        }
        Name name = in.anyName();
        return new Alias(name, in.is("(") && !queries.atSubquery() ? in.parenthesised(in::name) : List.of());
    }

    private boolean atPivot() {
        return in.is("pivot", "(")
                || in.is("unpivot", "(")
                || (in.is("unpivot") && in.peek(2).is("nulls"));
    }

    private Relation pivot(Relation input, int start) {
        in.expect("(");
        List<SelectItem> aggregates = in.list(queries::item);
        in.expect("for");
        List<Expr> keys = QueryParser.members(exprs.value());
        List<SelectItem> values = pivotValues();
        Alias alias = alias();
        return new Relation.Pivot(in.since(start), input, aggregates, keys, values, alias);
    }

    private Relation unpivot(Relation input, int start) {
        boolean includeNulls = !in.accept("exclude", "nulls") && in.accept("include", "nulls");
        in.expect("(");
        List<Name> values = in.is("(") ? in.parenthesised(in::name) : List.of(in.name());
        in.expect("for");
        Name name = in.name();
        List<SelectItem> columns = pivotValues();
        Alias alias = alias();
        return new Relation.Unpivot(in.since(start), input, includeNulls, values, name, columns, alias);
    }

    private List<SelectItem> pivotValues() {
        in.expect("in");
        List<SelectItem> values = in.parenthesised(queries::item);
        in.expect(")");
        return values;
    }
}
