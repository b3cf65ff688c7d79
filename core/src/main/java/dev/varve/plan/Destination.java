package dev.varve.plan;

import dev.varve.bind.Catalog;
import dev.varve.bind.Partition;
import dev.varve.bind.TableName;
import dev.varve.engine.Warehouse;
import dev.varve.source.Dialect;
import java.util.List;
import java.util.function.Function;

/**
 * What planning needs to know of the warehouse.
 *
 * @param database what unqualified names mean when a script starts
 * @param partitions those that a table has now; none if it does not exist
 */
public record Destination(
        Warehouse.Kind kind,
        boolean hasTransactions,
        Catalog catalog,
        String database,
        Function<TableName, List<Partition>> partitions) {
    public static Destination of(Warehouse warehouse) {
        Catalog catalog = warehouse.catalog();
        return new Destination(
                warehouse.kind(),
                warehouse.hasTransactions(),
                catalog,
                warehouse.database(),
                table -> catalog.table(table).isPresent() ? warehouse.partitions(table) : List.of());
    }

    /** The dialect's own engine, with no connection to it, and so no transaction to count on. */
    public static Destination offline(Dialect dialect, Catalog catalog) {
        Warehouse.Kind kind = switch (dialect) {
            case HIVE, ORACLE, ANSI -> Warehouse.Kind.HIVE;
            case SPARK -> Warehouse.Kind.SPARK;
            case MAXCOMPUTE -> Warehouse.Kind.MAXCOMPUTE;
            case MYSQL -> Warehouse.Kind.MYSQL;
            case POSTGRES, DUCKDB -> Warehouse.Kind.POSTGRES;
        };
        return new Destination(kind, false, catalog, TableName.DEFAULT_DATABASE, table -> List.of());
    }

    /** An embedded warehouse whose tables, as far as they are known, are empty. */
    public static Destination embedded(Catalog catalog) {
        return new Destination(Warehouse.Kind.EMBEDDED, true, catalog, TableName.DEFAULT_DATABASE, table -> List.of());
    }

    public Destination withCatalog(Catalog other) {
        return new Destination(kind, hasTransactions, other, database, partitions);
    }
}
