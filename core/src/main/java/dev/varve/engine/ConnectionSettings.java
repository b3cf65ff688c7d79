package dev.varve.engine;

import dev.varve.source.Dialect;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a warehouse is and how to log in to it.
 *
 * @param location a JDBC URL, the path of an embedded database, or {@link #IN_MEMORY}
 * @param dialect what statements are written in; by default the server's own, else Hive
 * @param driver a jar that holds a JDBC driver which is not bundled
 */
public record ConnectionSettings(
        String location,
        @Nullable Dialect dialect,
        @Nullable String user,
        @Nullable String password,
        @Nullable Path driver) {
    public static final String DEFAULT_FILE = "varve.duckdb";
    public static final String IN_MEMORY = ":memory:";

    private static final String DUCKDB_URL = "jdbc:duckdb:";

    public ConnectionSettings {
        if (location.startsWith(DUCKDB_URL)) {
            location = location.equals(DUCKDB_URL) ? IN_MEMORY : location.substring(DUCKDB_URL.length());
        }
    }

    public static ConnectionSettings of(String location) {
        return new ConnectionSettings(location, null, null, null, null);
    }

    public ConnectionSettings withDialect(@Nullable Dialect other) {
        return new ConnectionSettings(location, other, user, password, driver);
    }

    public ConnectionSettings withLogin(@Nullable String otherUser, @Nullable String otherPassword) {
        return new ConnectionSettings(location, dialect, otherUser, otherPassword, driver);
    }

    public boolean isEmbedded() {
        return !location.startsWith("jdbc:");
    }

    /** Safe to print: a URL's options and user part, which may hold a password, are left out. */
    @Override
    public String toString() {
        return isEmbedded() ? location : Secrets.address(location);
    }
}
