package dev.varve.syntax.tree;

public record SortKey(Expr expr, boolean descending, Nulls nulls) {
    public enum Nulls {
        DEFAULT,
        FIRST,
        LAST
    }

    public static SortKey ascending(Expr expr) {
        return new SortKey(expr, false, Nulls.DEFAULT);
    }

    public SortKey withExpr(Expr other) {
        return new SortKey(other, descending, nulls);
    }
}
