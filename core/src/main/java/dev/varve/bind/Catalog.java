package dev.varve.bind;

import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Where tables' columns are looked up. */
@FunctionalInterface
public interface Catalog {
    Catalog EMPTY = name -> Optional.empty();

    Optional<TableSchema> table(TableName name);

    /** The tables it can name cheaply, for suggestions. */
    default Collection<TableName> tables() {
        return List.of();
    }
}
