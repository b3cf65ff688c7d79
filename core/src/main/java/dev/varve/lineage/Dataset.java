package dev.varve.lineage;

import dev.varve.bind.TableName;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that has columns. Within one {@link Lineage}, a table or a path is always the same object. */
public final class Dataset implements Comparable<Dataset> {
    public enum Kind {
        /** A table or a view. */
        TABLE,
        /** A file or a folder that is loaded or written. */
        PATH,
        /** A subquery or a CTE. */
        SUBQUERY,
        /** What a bare SELECT returns. */
        RESULT,
        /** It holds columns that are ambiguous, or that no table in scope has. */
        UNKNOWN,
        /** Its columns are the scripts' parameters, and one without a name for any constant. */
        CONSTANTS
    }

    /** Shown for the database of a table that is named without one. */
    public static final String NO_DATABASE = "<default>";

    static final Dataset UNKNOWN = new Dataset(Kind.UNKNOWN, "", null);
    static final Dataset CONSTANTS = new Dataset(Kind.CONSTANTS, "", null);

    private final Kind kind;
    private final String name;
    private final @Nullable TableName table;

    Dataset(Kind kind, String name, @Nullable TableName table) {
        this.kind = kind;
        this.name = name;
        this.table = table;
    }

    public Kind kind() {
        return kind;
    }

    /** As it is shown: {@code db.t}, {@code <default>.t}, a path, an alias. */
    public String name() {
        return name;
    }

    public Optional<TableName> table() {
        return Optional.ofNullable(table);
    }

    /** Whether it outlasts the statement. */
    public boolean isStored() {
        return kind == Kind.TABLE || kind == Kind.PATH;
    }

    @Override
    public int compareTo(Dataset other) {
        return name.compareTo(other.name);
    }

    @Override
    public String toString() {
        return name;
    }
}
