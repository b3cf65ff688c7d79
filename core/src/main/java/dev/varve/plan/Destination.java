package dev.varve.plan;

import dev.varve.bind.Catalog;
import dev.varve.engine.Warehouse;

/**
 * What planning needs to know of the warehouse.
 *
 * @param database what unqualified names mean when a script starts
 */
public record Destination(Warehouse.Kind kind, boolean hasTransactions, Catalog catalog, String database) {
    public static Destination of(Warehouse warehouse) {
        return new Destination(
                warehouse.kind(), warehouse.hasTransactions(), warehouse.catalog(), warehouse.database());
    }
}
