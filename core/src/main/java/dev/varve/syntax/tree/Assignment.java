package dev.varve.syntax.tree;

public record Assignment(Expr.Column column, Expr value) {}
