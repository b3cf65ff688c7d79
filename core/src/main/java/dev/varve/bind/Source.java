package dev.varve.bind;

import dev.varve.source.Span;
import dev.varve.syntax.tree.DataType;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.TableRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One named member of a FROM clause and the fields it offers. */
public final class Source {
    private final Relation relation;
    private final @Nullable Name alias;
    private final @Nullable TableName table;
    private final List<Field> fields;
    private final Map<String, List<Field>> byName = new HashMap<>();

    Source(Relation relation, @Nullable Name alias, @Nullable TableName table, List<Field> fields) {
        this.relation = relation;
        this.alias = alias;
        this.table = table;
        this.fields = List.copyOf(fields);
        fields.forEach(field ->
                byName.computeIfAbsent(field.name(), name -> new ArrayList<>(1)).add(field));
    }

    public Relation relation() {
        return relation;
    }

    /** What qualifies its columns: the alias, else the table's own name. A subquery may have none. */
    public Optional<Name> alias() {
        return Optional.ofNullable(alias);
    }

    /** The stored table or view; none for a CTE, subquery or generator. */
    public Optional<TableName> table() {
        return Optional.ofNullable(table);
    }

    public List<Field> fields() {
        return fields;
    }

    List<Field> named(String name) {
        return byName.getOrDefault(name, List.of());
    }

    /** The field that its wildcards would give for a name that it does not list. */
    Optional<Field> assume(String name) {
        List<Field> guesses =
                named("*").stream().map(wildcard -> wildcard.narrow(name)).toList();
        return guesses.size() > 1
                ? Optional.of(new Field(name, DataType.Scalar.UNKNOWN, new Field.Origin.Unsure(guesses), relation))
                : guesses.stream().findFirst();
    }

    boolean answersTo(List<Name> qualifier) {
        if (alias == null
                || !alias.key().equals(qualifier.get(qualifier.size() - 1).key())) {
            return false;
        }
        return qualifier.size() == 1
                || (table != null && table.equals(TableName.of(new TableRef(Span.NONE, qualifier), "")));
    }
}
