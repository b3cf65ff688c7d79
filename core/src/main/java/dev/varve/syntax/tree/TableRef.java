package dev.varve.syntax.tree;

import dev.varve.source.Span;
import java.util.List;
import java.util.stream.Collectors;

/** A table's name as written: one to three parts. */
public record TableRef(Span span, List<Name> parts) implements Node {
    public static TableRef of(Name... parts) {
        return new TableRef(Span.NONE, List.of(parts));
    }

    public Name last() {
        return parts.get(parts.size() - 1);
    }

    @Override
    public String toString() {
        return parts.stream().map(Name::text).collect(Collectors.joining("."));
    }
}
