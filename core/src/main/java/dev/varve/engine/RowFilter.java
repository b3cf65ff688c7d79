package dev.varve.engine;

import dev.varve.bind.Partition;
import dev.varve.bind.TableSchema;
import dev.varve.source.Span;
import dev.varve.syntax.tree.DataType;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The condition that picks the rows having given column values. */
public final class RowFilter {
    private RowFilter() {}

    /** Each value is written in its column's type, since Hive refuses to compare a bigint with a string. */
    public static Expr matching(TableSchema table, Collection<Partition> partitions) {
        return matching(table, partitions, Name::quoted);
    }

    /** @param spelling gives a column's name as the table has it */
    public static Expr matching(TableSchema table, Collection<Partition> partitions, Function<String, Name> spelling) {
        Map<String, List<Expr>> singles = new LinkedHashMap<>();
        List<Expr> alternatives = new ArrayList<>();
        for (Partition partition : partitions) {
            List<Expr> tests = new ArrayList<>();
            partition.values().forEach((column, text) -> {
                Expr value = literal(table, column, text);
                if (partition.values().size() == 1) {
                    singles.computeIfAbsent(column, unused -> new ArrayList<>()).add(value);
                }
                tests.add(Sql.equal(Sql.column(spelling.apply(column)), value));
            });
            if (tests.size() != 1) {
                alternatives.add(Sql.and(tests));
            }
        }
        singles.forEach((column, values) ->
                alternatives.add(new Expr.InList(Span.NONE, Sql.column(spelling.apply(column)), false, values)));
        return Sql.or(alternatives);
    }

    private static Expr literal(TableSchema table, String column, String text) {
        DataType type = table.column(column).map(TableSchema.Column::type).orElse(DataType.Scalar.UNKNOWN);
        if (type.isNumber() && text.matches("-?\\d{1,18}")) {
            return Sql.number(Long.parseLong(text));
        }
        return type == DataType.Scalar.DATE ? Sql.cast(Sql.string(text), type) : Sql.string(text);
    }
}
