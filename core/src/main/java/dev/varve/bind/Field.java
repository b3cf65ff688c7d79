package dev.varve.bind;

import dev.varve.syntax.tree.DataType;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One column of a relation or of a query's result; compared by identity. A table without a schema has a single
 * wildcard field, which stands for all of its columns and gives a named one whenever a query asks for it.
 */
public final class Field {
    private static final String WILDCARD = "*";

    /** Where a field's values come from. */
    public sealed interface Origin {
        record Stored(TableName table) implements Origin {}

        /** A select item's expression. */
        record Computed(Expr expr) implements Origin {}

        /** The same values as the inputs: one through a star or subquery, several through a set operation or USING. */
        record Passed(List<Field> inputs) implements Origin {}

        /** One of the candidates, which only a schema could tell apart. */
        record Unsure(List<Field> candidates) implements Origin {}

        /** A generator's or table function's column, counted from 0. */
        record Generated(Expr.Call call, int position) implements Origin {}

        /** Values drawn from several expressions: a column of VALUES, PIVOT or UNPIVOT. */
        record Gathered(List<Expr> exprs) implements Origin {}
    }

    private final String name;
    private final DataType type;
    private final Origin origin;
    private final @Nullable Relation relation;
    private final Map<String, Field> narrowed;

    Field(String name, DataType type, Origin origin, @Nullable Relation relation) {
        this.name = name;
        this.type = type;
        this.origin = origin;
        this.relation = relation;
        this.narrowed = isWildcard() ? new HashMap<>() : Map.of();
    }

    static Field wildcard(Origin origin, Relation relation) {
        return new Field(WILDCARD, DataType.Scalar.UNKNOWN, origin, relation);
    }

    /** In lower case. A column that the query leaves unnamed is {@code _c0}, {@code _c1} and so on, as in Hive. */
    public String name() {
        return name;
    }

    public DataType type() {
        return type;
    }

    public Origin origin() {
        return origin;
    }

    /** The relation in a FROM clause that offers this field; none for a query's result. */
    public Optional<Relation> relation() {
        return Optional.ofNullable(relation);
    }

    public boolean isWildcard() {
        return name.equals(WILDCARD);
    }

    /** The same values, seen from one level further out. */
    Field passed(String newName, @Nullable Relation through) {
        return new Field(newName, type, new Origin.Passed(List.of(this)), through);
    }

    /** The named column among those that this wildcard stands for. */
    Field narrow(String column) {
        if (!isWildcard()) {
            return this;
        }
        Field known = narrowed.get(column);
        if (known == null) {
            Origin source = origin instanceof Origin.Passed passed
                    ? new Origin.Passed(passed.inputs().stream()
                            .map(input -> input.narrow(column))
                            .toList())
                    : origin;
            known = new Field(column, DataType.Scalar.UNKNOWN, source, relation);
            narrowed.put(column, known);
        }
        return known;
    }

    @Override
    public String toString() {
        return name + " " + type;
    }
}
