package dev.varve.bind;

import dev.varve.source.Span;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.TableRef;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table's identity, in lower case. A MaxCompute project or a catalog is part of {@code database}, after a dot. */
public record TableName(String database, String name) implements Comparable<TableName> {
    public static final String DEFAULT_DATABASE = "default";

    public static TableName of(TableRef written, String currentDatabase) {
        List<Name> parts = written.parts();
        String database =
                parts.subList(0, parts.size() - 1).stream().map(Name::key).collect(Collectors.joining("."));
        return new TableName(
                database.isEmpty() ? currentDatabase : database, written.last().key());
    }

    /** The full name, quoted, as generated SQL uses it. */
    public TableRef ref() {
        return new TableRef(
                Span.NONE,
                Stream.concat(Stream.of(database.split("\\.")), Stream.of(name))
                        .map(Name::quoted)
                        .toList());
    }

    @Override
    public int compareTo(TableName other) {
        return toString().compareTo(other.toString());
    }

    @Override
    public String toString() {
        return database + "." + name;
    }
}
