package dev.varve.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One WHEN of a MERGE. An UPDATE with no assignments is {@code SET *}; an INSERT with no values is {@code INSERT *}. */
public sealed interface MergeClause {
    @Nullable
    Expr condition();

    record Update(boolean bySource, @Nullable Expr condition, List<Assignment> assignments) implements MergeClause {}

    record Delete(boolean bySource, @Nullable Expr condition) implements MergeClause {}

    record Insert(@Nullable Expr condition, List<Name> columns, List<Expr> values) implements MergeClause {}
}
