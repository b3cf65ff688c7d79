package dev.varve.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What follows OVER. {@code base} names a window of the WINDOW clause that this one extends. */
public record Window(
        @Nullable Name base,
        List<Expr> partitionBy,
        List<SortKey> orderBy,
        @Nullable Frame frame) {
    public record Named(Name name, Window window) {}

    public record Frame(boolean rows, Bound start, Bound end) {}

    /** A null {@code distance} on either side of the current row means UNBOUNDED. */
    public record Bound(Side side, @Nullable Expr distance) {
        public static final Bound FIRST_ROW = new Bound(Side.PRECEDING, null);
        public static final Bound CURRENT_ROW = new Bound(Side.CURRENT, null);
    }

    public enum Side {
        PRECEDING,
        CURRENT,
        FOLLOWING
    }
}
