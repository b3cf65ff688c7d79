package dev.varve.syntax.tree;

public record ColumnDefinition(Name name, DataType type, String comment) {}
