package dev.varve.syntax.tree;

import dev.varve.source.Span;

/** A part of the tree. Nodes are told apart by identity: two that read alike may mean different columns. */
public interface Node {
    Span span();
}
