package dev.varve.fuse.days;

import dev.varve.bind.Binding;
import dev.varve.bind.Field;
import dev.varve.bind.TableName;
import dev.varve.syntax.tree.BinaryOp;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Node;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.Walk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Notes the tables whose rows a join to the spine repeats for many dates, which is where fusion can lose to the loop. */
public final class Multiplication {
    private Multiplication() {}

    public static void note(Relation lifted, List<Expr> conditions, Fusing fusing) {
        if (conditions.stream().noneMatch(condition -> isLookup(condition, fusing))) {
            note(
                    lifted,
                    conditions.stream()
                            .flatMap(condition -> Bound.of(condition, fusing).stream())
                            .toList(),
                    table -> Optional.empty(),
                    fusing);
        }
    }

    /** For rows that are grouped by the keys before they are repeated. */
    public static void noteGroups(Relation source, List<Bound> bounds, List<Expr> keys, Fusing fusing) {
        List<Field> columns = keys.stream()
                .flatMap(key -> Walk.all(key, Expr.Column.class).stream())
                .flatMap(column -> fusing.storedColumn(column).stream())
                .toList();
        note(
                source,
                bounds,
                table -> Optional.of(columns.stream()
                        .filter(column -> column.origin().equals(new Field.Origin.Stored(table)))
                        .map(Field::name)
                        .collect(Collectors.toSet())),
                fusing);
    }

    private static void note(
            Relation source, List<Bound> bounds, Function<TableName, Optional<Set<String>>> keys, Fusing fusing) {
        int reach = reach(
                bounds.stream().filter(bound -> bound.difference() == null).toList(), fusing);
        if (reach > 1) {
            tables(source, fusing.binding(), Collections.newSetFromMap(new IdentityHashMap<>()))
                    .forEach(table -> fusing.findings().fanouts().add(new Fanout(table, reach, keys.apply(table))));
        }
    }

    private static boolean isLookup(Expr condition, Fusing fusing) {
        return condition instanceof Expr.Binary equal
                && equal.operator() == BinaryOp.EQUAL
                && ((fusing.variation().isPerDate(equal.left()) && !fusing.varies(equal.right()))
                        || (fusing.variation().isPerDate(equal.right()) && !fusing.varies(equal.left())));
    }

    /** About how many dates one row meets: the width of the narrowest window, or else all of them. */
    private static int reach(List<Bound> bounds, Fusing fusing) {
        Shapes shapes = new Shapes(fusing.binding());
        return bounds.stream()
                .filter(Bound::opens)
                .flatMapToInt(upper -> bounds.stream()
                        .filter(lower ->
                                !lower.opens() && shapes.of(lower.row()).equals(shapes.of(upper.row())))
                        .mapToInt(lower -> width(lower, upper, fusing)))
                .min()
                .orElse(fusing.runs().dates().size());
    }

    /** How many windows start before the first one ends. */
    private static int width(Bound lower, Bound upper, Fusing fusing) {
        String end = fusing.ascending(upper.date()).orElseThrow().get(0).text();
        return (int) fusing.ascending(lower.date()).orElseThrow().stream()
                .filter(start -> start.text().compareTo(end) < 0)
                .count();
    }

    private static List<TableName> tables(Node root, Binding binding, Set<Query.With.Cte> seen) {
        List<TableName> found = new ArrayList<>();
        for (Relation.Table table : Walk.all(root, Relation.Table.class)) {
            binding.table(table).ifPresent(found::add);
            binding.cte(table).filter(seen::add).ifPresent(cte -> found.addAll(tables(cte.query(), binding, seen)));
        }
        return found;
    }
}
