package dev.varve.footprint;

import dev.varve.bind.Session;
import dev.varve.bind.TableName;
import dev.varve.bind.TableSchema;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The views that a statement can see: the script's own, whose columns may be unknown, and the catalog's. */
final class Views {
    /**
     * @param columns its columns' names, or none if they are the query's own
     * @param database where its unqualified names are looked up
     */
    record View(Query query, List<String> columns, String database, boolean stored) {}

    private final Session session;
    private final Map<TableName, View> own = new HashMap<>();

    Views(Session session) {
        this.session = session;
    }

    void follow(Statement statement) {
        if (statement instanceof Statement.CreateView create) {
            List<String> columns = create.columns().stream().map(Name::key).toList();
            own.put(session.resolve(create.view()), new View(create.query(), columns, session.database(), false));
        } else if (statement instanceof Statement.Drop drop) {
            drop.names().forEach(name -> own.remove(session.resolve(name)));
        }
    }

    Optional<View> named(TableName name) {
        if (own.containsKey(name)) {
            return Optional.of(own.get(name));
        }
        Optional<TableSchema> schema = session.table(name);
        Query query = schema.isPresent() ? schema.get().view() : null;
        if (query == null) {
            return Optional.empty();
        }
        List<String> columns =
                schema.get().columns().stream().map(TableSchema.Column::name).toList();
        return Optional.of(new View(query, columns, name.database(), true));
    }
}
