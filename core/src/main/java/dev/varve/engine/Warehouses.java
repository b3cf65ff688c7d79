package dev.varve.engine;

import dev.varve.engine.duckdb.EmbeddedWarehouse;
import dev.varve.source.Diagnostic;
import dev.varve.source.Dialect;
import dev.varve.source.UsageException;

/** Opens warehouses. */
public final class Warehouses {
    private Warehouses() {}

    /** An embedded database's file is not created before something is written to it. */
    public static Warehouse open(ConnectionSettings settings) {
        return settings.isEmbedded() ? EmbeddedWarehouse.open(settings) : server(settings);
    }

    /** For a caller that writes nothing. It shares an embedded database with other readers. */
    public static Warehouse openToRead(ConnectionSettings settings) {
        return settings.isEmbedded() ? EmbeddedWarehouse.openToRead(settings) : server(settings);
    }

    /** An empty embedded warehouse that lasts until its last session is closed. */
    public static Warehouse inMemory(Dialect dialect) {
        return open(ConnectionSettings.of(ConnectionSettings.IN_MEMORY).withDialect(dialect));
    }

    private static Warehouse server(ConnectionSettings settings) {
        throw new UsageException(Diagnostic.error("usage", "no driver for " + settings));
    }
}
