package dev.varve.bind;

import dev.varve.source.Span;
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
    /** Up to this many fields are searched one by one, which costs less than indexing them. */
    private static final int FEW = 48;

    private final Relation relation;
    private final @Nullable Name alias;
    private final @Nullable TableName table;
    private final List<Field> fields;
    private final List<Field> wildcards = new ArrayList<>(0);
    private final Map<String, List<Field>> byName;

    Source(Relation relation, @Nullable Name alias, @Nullable TableName table, List<Field> fields) {
        this.relation = relation;
        this.alias = alias;
        this.table = table;
        this.fields = List.copyOf(fields);
        this.byName = fields.size() > FEW ? new HashMap<>() : Map.of();
        for (Field field : this.fields) {
            if (field.isWildcard()) {
                wildcards.add(field);
            } else if (fields.size() > FEW) {
                byName.put(field.name(), Scope.concat(byName.getOrDefault(field.name(), List.of()), List.of(field)));
            }
        }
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

    boolean hasWildcard() {
        return !wildcards.isEmpty();
    }

    void addNamed(String name, List<Field> found) {
        List<Field> searched = fields.size() > FEW ? byName.getOrDefault(name, List.of()) : fields;
        int hash = name.hashCode();
        for (int i = 0; i < searched.size(); i++) {
            Field field = searched.get(i);
            if (field.name().hashCode() == hash && field.name().equals(name)) {
                found.add(field);
            }
        }
    }

    /** Adds the field that its wildcards would give for a name that it does not list. */
    void addAssumed(String name, List<Field> found) {
        if (hasWildcard()) {
            found.add(Field.among(wildcards, name));
        }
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
