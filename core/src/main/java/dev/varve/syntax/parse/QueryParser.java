package dev.varve.syntax.parse;

import dev.varve.source.Dialect;
import dev.varve.source.Span;
import dev.varve.syntax.tree.Alias;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.GroupBy;
import dev.varve.syntax.tree.Hint;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.SelectItem;
import dev.varve.syntax.tree.SortKey;
import dev.varve.syntax.tree.TableRef;
import dev.varve.syntax.tree.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** SELECT and what is built from it. */
final class QueryParser {
    private static final Set<String> STARTS = Keywords.words("select with values from");
    private static final Set<String> CONTINUES = Keywords.words("union except minus intersect order limit");
    private static final Set<String> ENDS_TRANSFORM =
            Keywords.words("from where insert cluster distribute sort order union limit");

    private final Cursor in;
    private final ExprParser exprs;
    private final RelationParser relations;

    QueryParser(Cursor in) {
        this.in = in;
        this.exprs = new ExprParser(in, this);
        this.relations = new RelationParser(in, this, exprs);
    }

    ExprParser expressions() {
        return exprs;
    }

    RelationParser relations() {
        return relations;
    }

    /** Whether a parenthesis that holds just a query comes next, as opposed to {@code ((select 1) + 2)} or a join. */
    boolean atSubquery() {
        int start = in.mark();
        int opened = 0;
        while (opened <= Parser.MAX_NESTING && in.accept("(")) {
            opened++;
        }
        boolean query = opened > 0 && in.isAnyOf(STARTS);
        if (query && opened > 1) {
            in.reset(start + opened - 1);
            in.skip();
            for (int level = opened - 1; query && level > 0; level--) {
                query = in.is(")") || in.isAnyOf(CONTINUES);
                while (query && level > 1 && !in.atStatementEnd() && !in.accept(")")) {
                    in.skip();
                }
            }
        }
        in.reset(start);
        return query;
    }

    Query subquery() {
        in.expect("(");
        Query query = query();
        in.expect(")");
        return query;
    }

    Query query() {
        return in.nested(() -> {
            int start = in.mark();
            if (!in.is("with")) {
                return ordered(union(), start);
            }
            boolean recursive = in.is("with", "recursive");
            List<Query.With.Cte> ctes = ctes();
            Query body = query();
            return new Query.With(in.since(start), recursive, ctes, body);
        });
    }

    List<Query.With.Cte> ctes() {
        in.expect("with");
        in.accept("recursive");
        return in.list(() -> {
            int start = in.mark();
            Name name = in.name();
            List<Name> columns = in.is("(") && !atSubquery() ? in.parenthesised(in::name) : List.of();
            in.accept("as");
            if (!in.accept("not", "materialized")) {
                in.accept("materialized");
            }
            Query query = subquery();
            return new Query.With.Cte(in.since(start), new Alias(name, columns), query);
        });
    }

    /** A SELECT whose FROM came first. Its text is not in one piece, so it never prints from the source. */
    Query selectFrom(Relation from) {
        int start = in.mark();
        Query query = ordered(select(from), start);
        return query instanceof Query.Ordered o
                ? new Query.Ordered(
                        o.span().rewritten(),
                        o.body(),
                        o.orderBy(),
                        o.distributeBy(),
                        o.sortBy(),
                        o.limit(),
                        o.offset())
                : query;
    }

    private Query union() {
        return setOperation(() -> setOperation(this::term, true), false);
    }

    /** INTERSECT binds tighter than UNION and EXCEPT, except in Hive. */
    private Query setOperation(Supplier<Query> branch, boolean tight) {
        int start = in.mark();
        Query left = branch.get();
        for (Link link = link(tight); link != null; ) {
            List<Query> branches = new ArrayList<>(List.of(left));
            Link run = link;
            Span span;
            do {
                branches.add(branch.get());
                span = in.since(start);
                link = link(tight);
            } while (link != null && link.operator() == run.operator() && link.all() == run.all());
            left = new Query.SetOperation(span, run.operator(), run.all(), List.copyOf(branches));
        }
        return left;
    }

    private record Link(Query.SetOperation.Operator operator, boolean all) {}

    private @Nullable Link link(boolean tight) {
        Query.SetOperation.Operator operator;
        if (tight != (in.dialect() == Dialect.HIVE) && in.accept("intersect")) {
            operator = Query.SetOperation.Operator.INTERSECT;
        } else if (!tight && in.accept("union")) {
            operator = Query.SetOperation.Operator.UNION;
        } else if (!tight && (in.accept("except") || in.accept("minus"))) {
            operator = Query.SetOperation.Operator.EXCEPT;
        } else {
            return null;
        }
        return new Link(operator, !in.accept("distinct") && in.accept("all"));
    }

    private Query term() {
        int start = in.mark();
        if (in.is("(")) {
            return subquery();
        }
        if (in.is("values")) {
            return values();
        }
        if (in.accept("from")) {
            return selectFrom(relations.from());
        }
        if (in.accept("table")) {
            TableRef table = in.tableRef();
            return Query.Select.of(
                    List.of(SelectItem.of(new Expr.Star(in.since(start).rewritten(), List.of(), List.of()))),
                    new Relation.Table(table.span(), table, null, ""));
        }
        return select(null);
    }

    Query values() {
        int start = in.mark();
        in.expect("values");
        List<List<Expr>> rows = in.list(() -> members(exprs.expr()));
        return new Query.Values(in.since(start), rows);
    }

    private Query select(@Nullable Relation given) {
        int start = in.mark();
        in.expect("select");
        List<Hint> hints = new ArrayList<>();
        while (in.is(Token.Kind.HINT)) {
            hints.add(new Hint(in.span(in.peek()), in.next().value()));
        }
        boolean distinct = !in.accept("all") && in.accept("distinct");
        List<SelectItem> items = atTransform() ? List.of(transform()) : in.list(this::item);
        Relation from =
                given != null ? relations.lateralViews(given, Span.NONE) : in.accept("from") ? relations.from() : null;
        Expr where = in.accept("where") ? exprs.expr() : null;
        GroupBy groupBy = in.accept("group", "by") ? new GroupByParser(in, exprs).groupBy() : null;
        Expr having = in.accept("having") ? exprs.expr() : null;
        List<Window.Named> windows = in.accept("window") ? in.list(this::namedWindow) : List.of();
        Expr qualify = in.accept("qualify") ? exprs.expr() : null;
        Span span = given == null ? in.since(start) : in.since(start).rewritten();
        return new Query.Select(
                span, List.copyOf(hints), distinct, items, from, where, groupBy, having, windows, qualify);
    }

    SelectItem item() {
        int start = in.mark();
        Expr expr = exprs.expr();
        List<Name> aliases = List.of();
        if (in.accept("as")) {
            aliases = in.is("(")
                    ? in.parenthesised(in::anyName)
                    : List.of(in.is(Token.Kind.STRING) ? stringAlias() : in.anyName());
        } else if (in.atBareAlias()) {
            aliases = List.of(in.name());
        }
        return new SelectItem(in.since(start), expr, aliases);
    }

    private Name stringAlias() {
        return new Name(in.span(in.peek()), in.next().value(), true);
    }

    private boolean atTransform() {
        if (!in.is("transform", "(")) {
            return false;
        }
        int start = in.mark();
        in.next();
        in.skip();
        boolean script = in.is("using") || in.is("row", "format") || in.is("recordwriter");
        in.reset(start);
        return script;
    }

    private SelectItem transform() {
        int start = in.mark();
        in.next();
        List<Expr> inputs = in.parenthesised(exprs::expr);
        List<Name> outputs = List.of(Name.of("key"), Name.of("value"));
        while (!in.atStatementEnd() && !in.is(")") && !in.isAnyOf(ENDS_TRANSFORM)) {
            if (in.is("as") && in.peek(1).kind() != Token.Kind.STRING) {
                in.next();
                outputs = in.is("(") ? in.parenthesised(this::transformOutput) : in.list(this::transformOutput);
            } else {
                in.skip();
            }
        }
        return new SelectItem(in.since(start), new Expr.Opaque(in.since(start), "TRANSFORM", inputs), outputs);
    }

    private Name transformOutput() {
        Name name = in.name();
        if (in.atBareAlias() && !in.is("row") && !in.is("recordreader")) {
            new TypeParser(in).type();
        }
        return name;
    }

    private Window.Named namedWindow() {
        Name name = in.name();
        in.expect("as");
        return new Window.Named(name, new WindowParser(in, exprs).window());
    }

    private Query ordered(Query body, int start) {
        int before = in.mark();
        List<SortKey> orderBy = in.accept("order", "by") ? in.list(exprs::sortKey) : List.of();
        boolean cluster = in.accept("cluster", "by");
        List<Expr> distributeBy = cluster || in.accept("distribute", "by") ? in.list(exprs::expr) : List.of();
        List<SortKey> sortBy = cluster
                ? distributeBy.stream().map(SortKey::ascending).toList()
                : in.accept("sort", "by") ? in.list(exprs::sortKey) : List.of();
        Expr limit = in.accept("limit") && !in.accept("all") ? exprs.value() : null;
        Expr offset = null;
        if (limit != null && in.accept(",")) {
            offset = limit;
            limit = exprs.value();
        } else if (in.accept("offset")) {
            offset = exprs.value();
            if (!in.accept("rows")) {
                in.accept("row");
            }
        }
        if (in.accept("fetch", "first") || in.accept("fetch", "next")) {
            limit = exprs.value();
            in.next();
            in.expect("only");
        }
        return in.mark() == before
                ? body
                : new Query.Ordered(in.since(start), body, orderBy, distributeBy, sortBy, limit, offset);
    }

    /** The members of {@code (a, b)}, or the expression alone. */
    static List<Expr> members(Expr expr) {
        return expr instanceof Expr.Row row ? row.items() : List.of(expr);
    }
}
