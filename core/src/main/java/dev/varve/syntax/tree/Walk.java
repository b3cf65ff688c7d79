package dev.varve.syntax.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Searches of the tree, parents before children. */
public final class Walk {
    private Walk() {}

    /** Shows the visitor each expression, query and relation from the root down; it answers whether to go into that node. */
    public static void visit(Node root, Predicate<Node> visitor) {
        Rewriter walker = new Rewriter() {
            @Override
            public Expr expr(Expr expr) {
                return visitor.test(expr) ? Children.map(expr, this) : expr;
            }

            @Override
            public Query query(Query query) {
                return visitor.test(query) ? Children.map(query, this) : query;
            }

            @Override
            public Relation relation(Relation relation) {
                return visitor.test(relation) ? Children.map(relation, this) : relation;
            }
        };
        if (root instanceof Expr expr) {
            walker.expr(expr);
        } else if (root instanceof Query query) {
            walker.query(query);
        } else if (root instanceof Relation relation) {
            walker.relation(relation);
        } else if (root instanceof Statement statement) {
            Children.map(statement, walker);
        }
    }

    /** Every node of a kind, those of subqueries too. */
    public static <T extends Node> List<T> all(Node root, Class<T> kind) {
        return collect(root, kind, true);
    }

    /** Every node of a kind that belongs to the root's own query block. */
    public static <T extends Node> List<T> local(Node root, Class<T> kind) {
        return collect(root, kind, false);
    }

    public static boolean any(Node root, Predicate<Node> test) {
        return all(root, Node.class).stream().anyMatch(test);
    }

    private static <T extends Node> List<T> collect(Node root, Class<T> kind, boolean subqueries) {
        List<T> found = new ArrayList<>();
        visit(root, node -> {
            if (kind.isInstance(node)) {
                found.add(kind.cast(node));
            }
            return subqueries || node == root || !(node instanceof Query);
        });
        return found;
    }
}
