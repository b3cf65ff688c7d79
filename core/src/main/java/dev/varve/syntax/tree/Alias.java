package dev.varve.syntax.tree;

import java.util.List;

/** A relation's name within a query, and new names for its columns if any are given. */
public record Alias(Name name, List<Name> columns) {
    public static Alias of(String name) {
        return new Alias(Name.of(name), List.of());
    }
}
