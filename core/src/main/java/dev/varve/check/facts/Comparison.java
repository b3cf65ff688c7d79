package dev.varve.check.facts;

import dev.varve.syntax.tree.BinaryOp;
import dev.varve.syntax.tree.Expr;
import java.util.List;

/** A plain column compared with something else, turned so that the column is on the left. */
public record Comparison(Expr whole, Expr.Column column, BinaryOp operator, Expr value) {
    /** BETWEEN gives two, and IN one for each item. */
    public static List<Comparison> of(Expr expr) {
        if (expr instanceof Expr.Binary test && test.operator().isComparison()) {
            if (test.left() instanceof Expr.Column column) {
                return List.of(new Comparison(expr, column, test.operator(), test.right()));
            }
            if (test.right() instanceof Expr.Column column) {
                return List.of(new Comparison(expr, column, test.operator().mirrored(), test.left()));
            }
        } else if (expr instanceof Expr.Between range
                && !range.negated()
                && range.value() instanceof Expr.Column column) {
            return List.of(
                    new Comparison(expr, column, BinaryOp.GREATER_OR_EQUAL, range.low()),
                    new Comparison(expr, column, BinaryOp.LESS_OR_EQUAL, range.high()));
        } else if (expr instanceof Expr.InList list && !list.negated() && list.value() instanceof Expr.Column column) {
            return list.items().stream()
                    .map(item -> new Comparison(expr, column, BinaryOp.EQUAL, item))
                    .toList();
        }
        return List.of();
    }
}
