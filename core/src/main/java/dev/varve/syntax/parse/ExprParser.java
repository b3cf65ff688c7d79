package dev.varve.syntax.parse;

import dev.varve.source.Span;
import dev.varve.syntax.tree.BinaryOp;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Operators, from the loosest to the tightest. */
final class ExprParser {
    private static final Map<String, BinaryOp> OPERATORS = operators();

    private final Cursor in;
    private final QueryParser queries;
    private final OperandParser operands;

    ExprParser(Cursor in, QueryParser queries) {
        this.in = in;
        this.queries = queries;
        this.operands = new OperandParser(in, queries, this);
    }

    Expr expr() {
        return in.nested(() -> logical(Expr.Logical.Operator.OR));
    }

    /** An expression with no comparison or logic at its top. */
    Expr value() {
        return arithmetic(1);
    }

    Expr.Call call() {
        return operands.plainCall();
    }

    SortKey sortKey() {
        Expr key = expr();
        boolean descending = !in.accept("asc") && in.accept("desc");
        SortKey.Nulls nulls = in.accept("nulls", "first")
                ? SortKey.Nulls.FIRST
                : in.accept("nulls", "last") ? SortKey.Nulls.LAST : SortKey.Nulls.DEFAULT;
        return new SortKey(key, descending, nulls);
    }

    private Expr logical(Expr.Logical.Operator operator) {
        int start = in.mark();
        boolean or = operator == Expr.Logical.Operator.OR;
        List<Expr> parts = new ArrayList<>();
        do {
            parts.add(or ? logical(Expr.Logical.Operator.AND) : negation());
        } while (or ? in.accept("or") : in.accept("and") || in.accept("&&"));
        return parts.size() == 1 ? parts.get(0) : new Expr.Logical(in.since(start), operator, List.copyOf(parts));
    }

    private Expr negation() {
        int start = in.mark();
        if (in.accept("not") || in.accept("!")) {
            Expr operand = in.nested(this::negation);
            return new Expr.Unary(in.since(start), Expr.Unary.Operator.NOT, operand);
        }
        Expr left = value();
        for (Expr tested = predicate(left, start); tested != left; tested = predicate(left, start)) {
            left = tested;
        }
        return left;
    }

    /** The test that follows a value, or the value itself if none does. */
    private Expr predicate(Expr left, int start) {
        BinaryOp operator = operator();
        if (operator != null) {
            in.next();
            return comparison(left, operator, start);
        }
        if (in.accept("is")) {
            return is(left, start);
        }
        int before = in.mark();
        boolean negated = in.accept("not") || in.accept("!");
        if (in.accept("between")) {
            Expr low = value();
            in.expect("and");
            Expr high = value();
            return new Expr.Between(in.since(start), left, negated, low, high);
        }
        if (in.accept("in")) {
            if (queries.atSubquery()) {
                Query query = queries.subquery();
                return new Expr.InQuery(in.since(start), left, negated, query);
            }
            List<Expr> items = in.is(Token.Kind.PARAMETER) ? List.of(value()) : in.parenthesised(this::expr);
            return new Expr.InList(in.since(start), left, negated, items);
        }
        Expr.Like.Kind kind = in.accept("like")
                ? Expr.Like.Kind.LIKE
                : in.accept("ilike")
                        ? Expr.Like.Kind.ILIKE
                        : in.accept("rlike") || in.accept("regexp") ? Expr.Like.Kind.RLIKE : null;
        if (kind == null) {
            in.reset(before);
            return left;
        }
        Expr pattern = value();
        Expr escape = in.accept("escape") ? value() : null;
        return new Expr.Like(in.since(start), kind, left, negated, pattern, escape);
    }

    private Expr comparison(Expr left, BinaryOp operator, int start) {
        int before = in.mark();
        boolean all = in.accept("all");
        if ((all || in.accept("any") || in.accept("some")) && queries.atSubquery()) {
            Query query = queries.subquery();
            return new Expr.Quantified(in.since(start), left, operator, all, query);
        }
        in.reset(before);
        Expr right = value();
        return new Expr.Binary(in.since(start), operator, left, right);
    }

    private Expr is(Expr left, int start) {
        boolean negated = in.accept("not");
        if (in.accept("distinct", "from")) {
            Expr right = value();
            Span span = in.since(start);
            return negated
                    ? new Expr.Binary(span, BinaryOp.SAME, left, right)
                    : new Expr.Unary(
                            span,
                            Expr.Unary.Operator.NOT,
                            new Expr.Binary(span.rewritten(), BinaryOp.SAME, left, right));
        }
        Expr.Is.Test test =
                in.accept("true") ? Expr.Is.Test.TRUE : in.accept("false") ? Expr.Is.Test.FALSE : Expr.Is.Test.NULL;
        if (test == Expr.Is.Test.NULL && !in.accept("unknown")) {
            in.expect("null");
        }
        return new Expr.Is(in.since(start), left, negated, test);
    }

    private Expr arithmetic(int loosest) {
        int start = in.mark();
        Expr left = signed();
        for (BinaryOp operator = operator();
                operator != null && operator.precedence(in.dialect()) >= loosest;
                operator = operator()) {
            in.next();
            if (operator == BinaryOp.SHIFT_LEFT || operator == BinaryOp.SHIFT_RIGHT) {
                in.next();
            }
            Expr right = arithmetic(operator.precedence(in.dialect()) + 1);
            left = new Expr.Binary(in.since(start), operator, left, right);
        }
        return left;
    }

    /** Shifts come as two tokens, since {@code >>} also closes two type brackets. */
    private @Nullable BinaryOp operator() {
        Token token = in.peek();
        if ((token.is("<") || token.is(">")) && in.peek(1).is(token.value())) {
            return token.is("<") ? BinaryOp.SHIFT_LEFT : BinaryOp.SHIFT_RIGHT;
        }
        return token.kind() == Token.Kind.SYMBOL || token.kind() == Token.Kind.WORD
                ? OPERATORS.get(token.value())
                : null;
    }

    private Expr signed() {
        int start = in.mark();
        Expr.Unary.Operator sign = in.accept("-")
                ? Expr.Unary.Operator.MINUS
                : in.accept("+") ? Expr.Unary.Operator.PLUS : in.accept("~") ? Expr.Unary.Operator.BIT_NOT : null;
        if (sign == null) {
            return operands.operand();
        }
        Expr operand = in.nested(this::signed);
        return new Expr.Unary(in.since(start), sign, operand);
    }

    private static Map<String, BinaryOp> operators() {
        Map<String, BinaryOp> all = new HashMap<>(Map.of("==", BinaryOp.EQUAL, "!=", BinaryOp.NOT_EQUAL));
        for (BinaryOp operator : BinaryOp.values()) {
            all.put(operator.symbol(), operator);
        }
        return all;
    }
}
