package dev.varve.engine;

import dev.varve.bind.Catalog;
import dev.varve.bind.TableName;
import dev.varve.bind.TableSchema;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The tables of a running database, for commands that only read scripts. Each is asked for once, when it is first needed.
 * A table that a script names without a database is looked for in the one that the connection starts in.
 */
public final class LiveCatalog implements Catalog, AutoCloseable {
    /** Their warehouses know more than JDBC's metadata does: partition columns, and the text of views. */
    private static final Set<String> WAREHOUSE_SCHEMES = Set.of("hive2", "odps", "postgresql", "mysql", "mariadb");

    private final Catalog tables;
    private final String database;
    private final Runnable closer;
    private final Map<TableName, Optional<TableSchema>> known = new HashMap<>();

    private LiveCatalog(Catalog tables, String database, Runnable closer) {
        this.tables = tables;
        this.database = database;
        this.closer = closer;
    }

    public static LiveCatalog open(ConnectionSettings settings) {
        if (settings.isEmbedded() || WAREHOUSE_SCHEMES.contains(Drivers.scheme(settings.location()))) {
            Warehouse warehouse = Warehouses.openToRead(settings);
            return new LiveCatalog(warehouse.catalog(), warehouse.database(), warehouse::close);
        }
        JdbcCatalog metadata = JdbcCatalog.open(settings);
        return new LiveCatalog(metadata, metadata.database(), metadata::close);
    }

    @Override
    public synchronized Optional<TableSchema> table(TableName name) {
        return known.computeIfAbsent(name, this::ask);
    }

    private Optional<TableSchema> ask(TableName name) {
        boolean unnamed = name.database().equals(TableName.DEFAULT_DATABASE);
        return tables.table(unnamed ? new TableName(database, name.name()) : name)
                .map(found -> found.named(name));
    }

    @Override
    public Collection<TableName> tables() {
        return tables.tables();
    }

    @Override
    public void close() {
        closer.run();
    }
}
