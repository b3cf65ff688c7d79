package dev.varve.cli;

import dev.varve.bind.Catalog;
import dev.varve.bind.TableName;
import dev.varve.bind.schema.Catalogs;
import dev.varve.engine.JdbcCatalog;
import dev.varve.syntax.parse.ParsedScript;
import dev.varve.template.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import picocli.CommandLine.Option;

/** The option that says where tables' columns are found. Close it when done: a live database is asked on demand. */
final class SchemaOptions implements AutoCloseable {
    @Option(
            names = "--schema",
            paramLabel = "FILE|DIR|JDBC-URL",
            description = "Columns of tables: JSON ({\"db.t\": [\"a\", \"b\"]}), DDL, or a live database. May be"
                    + " repeated. DDL among the scripts counts too.")
    private List<String> places = new ArrayList<>();

    private final List<Runnable> closers = new ArrayList<>();

    boolean isGiven() {
        return !places.isEmpty();
    }

    /** What {@code --schema} names, and then what the scripts themselves create. */
    Catalog catalog(List<ParsedScript> scripts, Settings settings, Terminal terminal) {
        return Catalogs.withDeclared(given(settings, terminal), scripts, TableName.DEFAULT_DATABASE);
    }

    /** What {@code --schema} names. The first to know a table wins. */
    Catalog given(Settings settings, Terminal terminal) {
        List<Catalog> catalogs = new ArrayList<>();
        for (String place : places) {
            catalogs.add(
                    place.startsWith("jdbc:")
                            ? live(place, terminal)
                            : Catalogs.read(Path.of(place), settings, terminal.err()::println));
        }
        return Catalogs.firstOf(catalogs);
    }

    private Catalog live(String url, Terminal terminal) {
        Properties login = new Properties();
        String password = terminal.environment().get("VARVE_PASSWORD");
        if (password != null) {
            login.setProperty("password", password);
        }
        JdbcCatalog catalog = JdbcCatalog.open(url, login);
        closers.add(catalog::close);
        return catalog;
    }

    @Override
    public void close() {
        for (Runnable closer : closers) {
            closer.run();
        }
    }
}
