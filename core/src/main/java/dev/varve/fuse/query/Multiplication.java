package dev.varve.fuse.query;

import dev.varve.fuse.days.Fusing;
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
        if (conditions.stream().noneMatch(condition -> isLookup(condition, fusing))) {
            addTables(lifted, fusing, Collections.newSetFromMap(new IdentityHashMap<>()));
        }
    }

    private static boolean isLookup(Expr condition, Fusing fusing) {
        return condition instanceof Expr.Binary equal
                && equal.operator() == BinaryOp.EQUAL
                && ((fusing.variation().isPerDate(equal.left()) && !fusing.varies(equal.right()))
                        || (fusing.variation().isPerDate(equal.right()) && !fusing.varies(equal.left())));
    }

    private static void addTables(Node root, Fusing fusing, Set<Query.With.Cte> seen) {
        for (Relation.Table table : Walk.all(root, Relation.Table.class)) {
            fusing.binding().table(table).ifPresent(fusing.findings().multiplied()::add);
            fusing.binding().cte(table).filter(seen::add).ifPresent(cte -> addTables(cte.query(), fusing, seen));
        }
    }
}
