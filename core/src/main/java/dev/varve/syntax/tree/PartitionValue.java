package dev.varve.syntax.tree;

import org.jspecify.annotations.Nullable;

/** One entry of a PARTITION clause. A dynamic column has no value. */
public record PartitionValue(Name column, @Nullable Expr value) {}
