package dev.varve.engine.duckdb;

import dev.varve.engine.ConnectionSettings;
import dev.varve.engine.JdbcWarehouse;
import dev.varve.engine.RowReader;
import org.jspecify.annotations.Nullable;

/** A session with a DuckDB database. */
public abstract class EmbeddedWarehouse extends JdbcWarehouse {
    /** The schema that holds Varve's own records. It exists once anything has been written. */
    public static final String OWN_SCHEMA = "varve";

    public static EmbeddedWarehouse open(ConnectionSettings settings) {
        throw new UnsupportedOperationException();
    }

    public static EmbeddedWarehouse openToRead(ConnectionSettings settings) {
        throw new UnsupportedOperationException();
    }

    /** Runs DuckDB's own SQL on Varve's own tables, in this session's transaction. Each {@code ?} takes a parameter. */
    public abstract long executeNative(String sql, @Nullable Object... parameters);

    /** Like {@link #executeNative}, but it only reads, and so never creates the file. */
    public abstract <T> T queryNative(String sql, RowReader<T> reader, @Nullable Object... parameters);

    /** Whether {@link #OWN_SCHEMA} holds this table. */
    public abstract boolean hasOwnTable(String name);
}
