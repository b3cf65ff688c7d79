package dev.varve.check.facts;

import dev.varve.syntax.tree.Children;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Node;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.Rewriter;
import dev.varve.syntax.tree.Statement;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The way up a statement's tree. */
final class Parents implements Rewriter {
    private final Map<Node, Node> parents = new IdentityHashMap<>();
    private Node current;

    Parents(Statement statement) {
        current = statement;
        Children.map(statement, this);
    }

    /** The node, its parent, and so on up to the statement. */
    Stream<Node> upwardsFrom(Node node) {
        return Stream.iterate(node, Objects::nonNull, parents::get);
    }

    @Override
    public Expr expr(Expr expr) {
        return within(expr, () -> Children.map(expr, this));
    }

    @Override
    public Query query(Query query) {
        return within(query, () -> Children.map(query, this));
    }

    @Override
    public Relation relation(Relation relation) {
        return within(relation, () -> Children.map(relation, this));
    }

    private <T extends Node> T within(T node, Runnable visitChildren) {
        Node parent = current;
        parents.put(node, parent);
        current = node;
        visitChildren.run();
        current = parent;
        return node;
    }
}
