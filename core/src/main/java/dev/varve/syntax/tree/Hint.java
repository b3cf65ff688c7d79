package dev.varve.syntax.tree;

import dev.varve.source.Span;

/** The text inside a hint comment. */
public record Hint(Span span, String text) implements Node {}
