package dev.varve.engine.duckdb.lower;

import static dev.varve.syntax.tree.DataType.Scalar.BIGINT;

import dev.varve.bind.Field;
import dev.varve.source.Diagnostic;
import dev.varve.source.Span;
import dev.varve.source.VarveException;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.GroupBy;
import dev.varve.syntax.tree.Query;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;

/** The GROUP BY clause of the innermost block. */
record Grouping(Lowering context) {
    /** GROUP BY and HAVING, with a space before them. */
    String clauses(Query.Select select) {
        GroupBy groupBy = select.groupBy();
        if (groupBy == null) {
            return context.clause("HAVING", select.having());
        }
        if (groupBy.all() || groupBy.isPlain()) {
            return " GROUP BY " + (groupBy.all() ? "ALL" : keys(groupBy.keys(), select))
                    + context.clause("HAVING", select.having());
        }
        String sets = groupBy.sets().stream()
                .map(set -> set.isEmpty() ? "()" : "(" + keys(set, select) + ")")
                .collect(Collectors.joining(", "));
        // Over no rows, Hive and Spark give no row for the empty grouping set; DuckDB gives one.
        return " GROUP BY GROUPING SETS (" + sets + ") HAVING count(*) > 0" + context.clause("AND", select.having());
    }

    private String keys(List<Expr> keys, Query.Select select) {
        List<Field> results = context.binding().outputs(select);
        Set<String> distinct = new LinkedHashSet<>();
        for (Expr key : keys) {
            OptionalInt position = context.options().groupsByPosition()
                    ? new Ordering(context).position(key, results.size())
                    : OptionalInt.empty();
            Value value = position.isPresent()
                    ? context.field(results.get(position.getAsInt()), key.span())
                    : context.value(key);
            distinct.add(Ordering.key(value));
        }
        return distinct.isEmpty() ? "()" : String.join(", ", distinct);
    }

    /** One bit for each key, set where the row's grouping set lacks it. With no keys given, all of the block's. */
    Value id(List<Expr> keys, Span place) {
        Query.Select select = context.block().orElse(null);
        if (select == null || select.groupBy() == null) {
            throw new VarveException(
                    Diagnostic.error("grouping", "there is no GROUP BY here").at(place));
        }
        return new Value(
                "grouping(" + keys(keys.isEmpty() ? select.groupBy().keys() : keys, select) + ")::BIGINT", BIGINT);
    }
}
