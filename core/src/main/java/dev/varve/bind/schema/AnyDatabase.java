package dev.varve.bind.schema;

import dev.varve.bind.Catalog;
import dev.varve.bind.TableName;
import dev.varve.bind.TableSchema;
import java.util.Collection;
import java.util.Optional;

/** Lets a table that was listed without a database stand for its namesake in any database that does not list one. */
record AnyDatabase(Catalog listed) implements Catalog {
    /** The database of a table that was listed without one. */
    static final String UNNAMED = "";

    @Override
    public Optional<TableSchema> table(TableName name) {
        Optional<TableSchema> exact = listed.table(name);
        if (exact.isPresent()) {
            return exact;
        }
        Optional<TableSchema> namesake = listed.table(new TableName(UNNAMED, name.name()));
        return namesake.isEmpty() ? namesake : Optional.of(namesake.get().named(name));
    }

    @Override
    public Collection<TableName> tables() {
        return listed.tables().stream()
                .map(name ->
                        name.database().equals(UNNAMED) ? new TableName(TableName.DEFAULT_DATABASE, name.name()) : name)
                .distinct()
                .toList();
    }
}
