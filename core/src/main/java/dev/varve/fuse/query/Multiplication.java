package dev.varve.fuse.query;

import dev.varve.fuse.days.Bound;
import dev.varve.fuse.days.Fusing;
import dev.varve.fuse.days.Shapes;
import dev.varve.syntax.tree.BinaryOp;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Node;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.Walk;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Notes the tables whose rows a join to the spine repeats for many dates, which is where fusion can lose to the loop. */
final class Multiplication {
    private Multiplication() {}

    static void note(Relation lifted, List<Expr> conditions, Fusing fusing) {
        int reach =
                conditions.stream().anyMatch(condition -> isLookup(condition, fusing)) ? 1 : reach(conditions, fusing);
        if (reach > 1) {
            addTables(lifted, reach, fusing, Collections.newSetFromMap(new IdentityHashMap<>()));
        }
    }

    private static boolean isLookup(Expr condition, Fusing fusing) {
        return condition instanceof Expr.Binary equal
                && equal.operator() == BinaryOp.EQUAL
                && ((fusing.variation().isPerDate(equal.left()) && !fusing.varies(equal.right()))
                        || (fusing.variation().isPerDate(equal.right()) && !fusing.varies(equal.left())));
    }

    /** About how many dates one row meets: the width of the narrowest window, or else all of them. */
    private static int reach(List<Expr> conditions, Fusing fusing) {
        List<Bound> bounds = conditions.stream()
                .flatMap(condition -> Bound.of(condition, fusing).stream())
                .filter(bound -> bound.difference() == null)
                .toList();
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

    private static void addTables(Node root, int reach, Fusing fusing, Set<Query.With.Cte> seen) {
        for (Relation.Table table : Walk.all(root, Relation.Table.class)) {
            fusing.binding()
                    .table(table)
                    .ifPresent(name -> fusing.findings().multiplied().merge(name, reach, Math::max));
            fusing.binding().cte(table).filter(seen::add).ifPresent(cte -> addTables(cte.query(), reach, fusing, seen));
        }
    }
}
