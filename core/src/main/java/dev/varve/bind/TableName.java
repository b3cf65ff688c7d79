package dev.varve.bind;

import dev.varve.source.Span;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.TableRef;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's identity, in lower case. A MaxCompute project or a catalog is part of {@code database}, after a dot. */
public record TableName(String database, String name) implements Comparable<TableName> {
    public static final String DEFAULT_DATABASE = "default";

    public static TableName of(TableRef written, String currentDatabase) {
        List<Name> parts = written.parts();
        StringBuilder database = new StringBuilder(
                parts.size() == 1 ? currentDatabase : parts.get(0).key());
        for (int i = 1; i < parts.size() - 1; i++) {
            database.append('.').append(parts.get(i).key());
        }
        return new TableName(database.toString(), written.last().key());
    }

    /** The full name, quoted, as generated SQL uses it. */
    public TableRef ref() {
        return new TableRef(
                Span.NONE,
                Stream.concat(Stream.of(database.split("\\.")), Stream.of(name))
                        .map(Name::quoted)
                        .toList());
    }

    // Written out: a record's own methods are linked on first use, which is a good part of a short run.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TableName table && name.equals(table.name) && database.equals(table.database);
    }

    @Override
    public int hashCode() {
        return 31 * database.hashCode() + name.hashCode();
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
