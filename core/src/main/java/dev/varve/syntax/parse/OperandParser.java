package dev.varve.syntax.parse;

import dev.varve.syntax.tree.DataType;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.SortKey;
import dev.varve.syntax.tree.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What operators work on: literals, names, calls, CASE, CAST and parentheses. */
final class OperandParser {
    private static final Set<String> BARE_CALLS =
            Keywords.words("current_date current_timestamp current_user localtimestamp");
    private static final Set<String> TYPED_LITERALS = Keywords.words("date timestamp datetime timestamp_ntz");
    private static final Set<String> UNITS =
            Keywords.words("year quarter month week day hour minute second millisecond microsecond");
    private static final Set<String> KEYWORD_CALLS = Keywords.words("extract trim substring substr position overlay");
    private static final Set<String> TRIM_SIDES = Keywords.words("both leading trailing");
    private static final Set<String> ARGUMENT_WORDS = Keywords.words("from for in placing");

    private final Cursor in;
    private final QueryParser queries;
    private final ExprParser exprs;

    OperandParser(Cursor in, QueryParser queries, ExprParser exprs) {
        this.in = in;
        this.queries = queries;
        this.exprs = exprs;
    }

    Expr operand() {
        int start = in.mark();
        Expr result = primary(start);
        while (true) {
            if (in.accept("[")) {
                Expr index = exprs.expr();
                in.expect("]");
                result = new Expr.Index(in.since(start), result, index);
            } else if (in.accept(".")) {
                Name name = in.anyName();
                result = new Expr.Member(in.since(start), result, name);
            } else if (in.accept("::")) {
                DataType type = new TypeParser(in).type();
                result = new Expr.Cast(in.since(start), result, type, false);
            } else {
                return result;
            }
        }
    }

    Expr.Call plainCall() {
        int start = in.mark();
        return call(in.tableRef().parts(), start);
    }

    private Expr primary(int start) {
        Token token = in.peek();
        if (token.kind() == Token.Kind.STRING) {
            return literal(Expr.Literal.Kind.STRING, in.string(), start);
        }
        if (token.kind() == Token.Kind.NUMBER) {
            return literal(Expr.Literal.Kind.NUMBER, in.next().value(), start);
        }
        if (token.kind() == Token.Kind.PARAMETER
                && !in.peek(1).is(".")
                && !in.peek(1).is("(")) {
            return new Expr.Parameter(in.span(in.next()), token.value());
        }
        if (in.accept("null")) {
            return literal(Expr.Literal.Kind.NULL, "null", start);
        }
        if (in.accept("true") || in.accept("false")) {
            return literal(Expr.Literal.Kind.BOOLEAN, token.value(), start);
        }
        if (in.accept("*")) {
            return star(List.of(), start);
        }
        if (in.accept("case")) {
            return caseOf(start);
        }
        if (in.is("(")) {
            return parentheses(start);
        }
        if (in.accept("cast", "(") || in.accept("try_cast", "(")) {
            Expr value = exprs.expr();
            in.expect("as");
            DataType type = new TypeParser(in).type();
            in.expect(")");
            return new Expr.Cast(in.since(start), value, type, token.is("try_cast"));
        }
        if (in.isAnyOf(TYPED_LITERALS) && in.peek(1).kind() == Token.Kind.STRING) {
            DataType type = new TypeParser(in).type();
            Expr value = primary(in.mark());
            return new Expr.Cast(in.since(start), value, type, false);
        }
        if (in.isAnyOf(BARE_CALLS) && !in.peek(1).is("(")) {
            return new Expr.Call(in.span(in.next()), token.value(), List.of(), Expr.Call.Modifiers.NONE);
        }
        if (in.accept("exists")) {
            if (queries.atSubquery()) {
                Query query = queries.subquery();
                return new Expr.Exists(in.since(start), query);
            }
            in.reset(start);
        }
        if (atInterval()) {
            return interval(start);
        }
        if (in.isAnyOf(KEYWORD_CALLS) && in.peek(1).is("(") && hasArgumentWords()) {
            return keywordCall(start);
        }
        if (!in.atName()) {
            throw in.expected("an expression");
        }
        return named(start);
    }

    private Expr literal(Expr.Literal.Kind kind, String value, int start) {
        return new Expr.Literal(in.since(start), kind, value);
    }

    private Expr named(int start) {
        List<Name> parts = new ArrayList<>(List.of(in.name()));
        while (in.accept(".")) {
            if (in.accept("*")) {
                return star(List.copyOf(parts), start);
            }
            parts.add(in.anyName());
        }
        if (!in.is("(")) {
            return new Expr.Column(in.since(start), List.copyOf(parts));
        }
        Expr.Call call = call(parts, start);
        if (!in.accept("over")) {
            return call;
        }
        Window window = new WindowParser(in, exprs).window();
        return new Expr.Over(in.since(start), call, window);
    }

    private Expr star(List<Name> qualifier, int start) {
        boolean except =
                (in.is("except", "(") || in.is("exclude", "(")) && !in.peek(2).is("select");
        if (except) {
            in.next();
        }
        List<Name> left = except ? in.parenthesised(() -> in.tableRef().last()) : List.of();
        return new Expr.Star(in.since(start), qualifier, left);
    }

    private Expr.Call call(List<Name> name, int start) {
        in.expect("(");
        boolean distinct = !in.accept("all") && in.accept("distinct");
        List<Expr> arguments = in.is(")") ? List.of() : in.list(this::argument);
        boolean ignoreNulls = ignoreNulls();
        List<SortKey> order = in.accept("order", "by") ? in.list(exprs::sortKey) : List.of();
        in.expect(")");
        if (in.accept("within", "group", "(", "order", "by")) {
            order = in.list(exprs::sortKey);
            in.expect(")");
        }
        Expr filter = null;
        if (in.accept("filter", "(", "where")) {
            filter = exprs.expr();
            in.expect(")");
        }
        ignoreNulls |= ignoreNulls();
        String function = name.size() == 1
                ? name.get(0).key()
                : name.stream().map(Name::key).collect(Collectors.joining("."));
        return new Expr.Call(
                in.since(start), function, arguments, new Expr.Call.Modifiers(distinct, ignoreNulls, order, filter));
    }

    private boolean ignoreNulls() {
        return !in.accept("respect", "nulls") && in.accept("ignore", "nulls");
    }

    private Expr argument() {
        int start = in.mark();
        if (atLambda()) {
            List<Name> parameters = in.is("(") ? in.parenthesised(in::name) : List.of(in.name());
            in.expect("->");
            Expr body = exprs.expr();
            return new Expr.Lambda(in.since(start), parameters, body);
        }
        if (in.is("select") || in.is("with")) {
            Query query = queries.query();
            return new Expr.Subquery(in.since(start).rewritten(), query);
        }
        Expr argument = exprs.expr();
        if (in.accept("as")) {
            in.anyName();
            return new Expr.Opaque(in.since(start), "a named argument", List.of(argument));
        }
        return argument;
    }

    private boolean atLambda() {
        if (!in.dialect().isHiveFamily()) {
            return false;
        }
        if (!in.is("(")) {
            return in.peek(1).is("->");
        }
        int ahead = 1;
        while (in.peek(ahead).kind() == Token.Kind.WORD && in.peek(ahead + 1).is(",")) {
            ahead += 2;
        }
        return in.peek(ahead + 1).is(")") && in.peek(ahead + 2).is("->");
    }

    /** Whether a word, rather than a comma or the closing parenthesis, ends the call's first argument. */
    private boolean hasArgumentWords() {
        int start = in.mark();
        in.reset(start + 2);
        while (!in.isAnyOf(ARGUMENT_WORDS) && !in.is(",") && !in.is(")") && !in.is("case") && !in.atStatementEnd()) {
            in.skip();
        }
        boolean found = in.isAnyOf(ARGUMENT_WORDS);
        in.reset(start);
        return found;
    }

    private Expr keywordCall(int start) {
        String name = in.next().value();
        in.expect("(");
        List<String> words = new ArrayList<>();
        List<Expr> arguments = new ArrayList<>();
        String before = name.equals("extract") || (name.equals("trim") && in.isAnyOf(TRIM_SIDES))
                ? in.next().value()
                : "";
        do {
            words.add(in.isAnyOf(ARGUMENT_WORDS) ? (before + " " + in.next().value()).strip() : before);
            arguments.add(in.nested(exprs::value));
            before = "";
        } while (in.isAnyOf(ARGUMENT_WORDS));
        in.expect(")");
        return new Expr.KeywordCall(in.since(start), name, List.copyOf(words), List.copyOf(arguments));
    }

    private Expr parentheses(int start) {
        if (queries.atSubquery()) {
            Query query = queries.subquery();
            return new Expr.Subquery(in.since(start), query);
        }
        List<Expr> items = in.parenthesised(exprs::expr);
        return items.size() == 1 ? items.get(0) : new Expr.Row(in.since(start), items);
    }

    private Expr caseOf(int start) {
        Expr operand = in.is("when") ? null : exprs.expr();
        List<Expr.Case.When> branches = new ArrayList<>();
        do {
            in.expect("when");
            Expr condition = exprs.expr();
            in.expect("then");
            branches.add(new Expr.Case.When(condition, exprs.expr()));
        } while (in.is("when"));
        Expr otherwise = in.accept("else") ? exprs.expr() : null;
        in.expect("end");
        return new Expr.Case(in.since(start), operand, List.copyOf(branches), otherwise);
    }

    /** {@code interval} is also a common column name. */
    private boolean atInterval() {
        if (!in.is("interval")) {
            return false;
        }
        Token.Kind next = in.peek(1).kind();
        return next == Token.Kind.STRING
                || next == Token.Kind.NUMBER
                || in.peek(1).is("(")
                || isUnit(in.peek(2))
                || (in.peek(1).is("-") && isUnit(in.peek(3)));
    }

    private Expr interval(int start) {
        in.expect("interval");
        Expr value = in.nested(() -> in.is("-") ? exprs.value() : operand());
        String unit = isUnit(in.peek()) ? singular(in.next()) : "";
        if (in.is("to") && isUnit(in.peek(1))) {
            in.next();
            unit += " to " + singular(in.next());
        }
        return new Expr.Interval(in.since(start), value, unit);
    }

    private static boolean isUnit(Token token) {
        return token.kind() == Token.Kind.WORD && UNITS.contains(singular(token));
    }

    private static String singular(Token unit) {
        return unit.value().endsWith("s")
                ? unit.value().substring(0, unit.value().length() - 1)
                : unit.value();
    }
}
