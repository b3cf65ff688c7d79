package dev.varve.bind;

import dev.varve.syntax.tree.DataType;
import dev.varve.syntax.tree.Name;
import java.util.List;

/** What a column reference means. */
public sealed interface Resolution {
    /**
     * A field of the FROM clause or, for an alias used in ORDER BY and the like, of the query's own result.
     *
     * @param path the struct members that the reference goes on into
     * @param depth how many subqueries out the field's FROM clause is; above 0 the reference is correlated
     */
    record Found(Field field, List<Name> path, int depth) implements Resolution {}

    /** Several relations have the name or, when {@code certain} is false, might have it, since their schemas are unknown. */
    record Ambiguous(List<Field> candidates, boolean certain) implements Resolution {}

    /** Nothing has the name. {@code visible} holds what was in scope. */
    record Unknown(List<Source> visible) implements Resolution {}

    /** Not a column: a lambda's parameter, {@code grouping__id}. */
    record Variable(DataType type) implements Resolution {}
}
