package dev.varve.cli;

import dev.varve.engine.ConnectionSettings;
import dev.varve.engine.Secrets;
import dev.varve.engine.Warehouse;
import dev.varve.engine.Warehouses;
import dev.varve.source.Dialect;
import java.io.Console;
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
            description = "Who logs in to the server. The password comes from VARVE_PASSWORD or a prompt.")
    private @Nullable String user;

    @Option(names = "--driver", paramLabel = "JAR", description = "A JDBC driver that is not bundled.")
    private @Nullable Path driver;

    private @Nullable String password;

    /** Without a dialect, the warehouse speaks the server's own, else Hive's. */
    ConnectionSettings settings(Terminal terminal, Optional<Dialect> dialect) {
        return new ConnectionSettings(location, dialect.orElse(null), user, password(terminal), driver);
    }

    /** It asks, once, only where a user is named, no password is given and someone is there to type. */
    private @Nullable String password(Terminal terminal) {
        if (password == null) {
            password = terminal.environment().get("VARVE_PASSWORD");
        }
        Console console = password == null && user != null && terminal.in() == System.in ? System.console() : null;
        if (console != null && !ConnectionSettings.of(location).isEmbedded() && new Secrets(location, null).isEmpty()) {
            char[] typed = console.readPassword("Password for %s: ", user);
            password = typed == null ? "" : new String(typed);
        }
        return password;
    }

    Warehouse open(Terminal terminal, Optional<Dialect> dialect) {
        return Warehouses.open(settings(terminal, dialect));
    }

    /** For a command that writes nothing. */
    Warehouse openToRead(Terminal terminal, Optional<Dialect> dialect) {
        return Warehouses.openToRead(settings(terminal, dialect));
    }
}
