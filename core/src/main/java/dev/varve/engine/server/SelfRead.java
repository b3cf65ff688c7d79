package dev.varve.engine.server;

import dev.varve.bind.Binding;
import dev.varve.bind.Session;
import dev.varve.bind.TableName;
import dev.varve.engine.Warehouse;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.Statement;
import dev.varve.syntax.tree.Walk;

/** Whether an insert reads the table that it writes. */
final class SelfRead {
    private SelfRead() {}

    /** Any view is taken to: what a view reads may be hidden behind other views and temporary ones. */
    static boolean of(Warehouse warehouse, Statement.Insert insert) {
        Session session = new Session(warehouse.catalog(), warehouse.dialect(), warehouse.database());
        TableName target = session.resolve(insert.table());
        Binding binding = session.bind(insert);
        return Walk.all(insert, Relation.Table.class).stream()
                .flatMap(table -> binding.table(table).stream())
                .anyMatch(source -> source.equals(target)
                        || session.table(source)
                                .map(schema -> schema.view() != null)
                                .orElse(true));
    }
}
