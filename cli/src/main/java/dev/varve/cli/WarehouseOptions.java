package dev.varve.cli;

import dev.varve.engine.ConnectionSettings;
import dev.varve.engine.Warehouse;
import dev.varve.engine.Warehouses;
import dev.varve.source.Dialect;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a warehouse. */
final class WarehouseOptions {
    @Option(
            names = "--db",
            paramLabel = "FILE|JDBC-URL",
            description = "The warehouse: an embedded DuckDB file, or a server. Default: varve.duckdb.")
    private String location = ConnectionSettings.DEFAULT_FILE;

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "Who logs in to the server. The password is read from VARVE_PASSWORD.")
    private @Nullable String user;

    @Option(names = "--driver", paramLabel = "JAR", description = "A JDBC driver that is not bundled.")
    private @Nullable Path driver;

    /** Without a dialect, the warehouse speaks the server's own, else Hive's. */
    ConnectionSettings settings(Terminal terminal, Optional<Dialect> dialect) {
        return new ConnectionSettings(
                location, dialect.orElse(null), user, terminal.environment().get("VARVE_PASSWORD"), driver);
    }

    Warehouse open(Terminal terminal, Optional<Dialect> dialect) {
        return Warehouses.open(settings(terminal, dialect));
    }

    /** For a command that writes nothing. */
    Warehouse openToRead(Terminal terminal, Optional<Dialect> dialect) {
        return Warehouses.openToRead(settings(terminal, dialect));
    }
}
