package dev.varve.bind;

import dev.varve.syntax.tree.Assignment;
import dev.varve.syntax.tree.Children;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.MergeClause;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.Rewriter;
import dev.varve.syntax.tree.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds the queries and expressions of one statement. */
final class StatementBinder {
    private final Binding binding;
    private final QueryBinder queries;

    StatementBinder(Session session) {
        this.binding = new Binding(session.dialect());
        this.queries = new QueryBinder(session, binding, Map.of());
    }

    Binding bind(Statement statement) {
        Scope scope = scopeOf(statement);
        Children.map(statement, new Rewriter() {
            @Override
            public Expr expr(Expr expr) {
                queries.bind(expr, scope);
                return expr;
            }

            @Override
            public Query query(Query query) {
                queries.bind(query, null);
                return query;
            }

            @Override
            public Relation relation(Relation relation) {
                return relation;
            }
        });
        return binding;
    }

    private Scope scopeOf(Statement statement) {
        if (statement instanceof Statement.Delete delete) {
            return changing(delete.target(), delete.using(), List.of());
        }
        if (statement instanceof Statement.Update update) {
            return changing(update.target(), update.from(), update.assignments());
        }
        if (statement instanceof Statement.Merge merge) {
            return changing(
                    merge.target(),
                    merge.source(),
                    merge.clauses().stream()
                            .flatMap(clause -> clause instanceof MergeClause.Update update
                                    ? update.assignments().stream()
                                    : Stream.empty())
                            .toList());
        }
        return Scope.empty(null);
    }

    private Scope changing(Relation.Table target, @Nullable Relation other, List<Assignment> assignments) {
        Scope own = queries.from(target, null);
        assignments.forEach(assignment -> queries.bind(assignment.column(), own));
        return other == null ? own : own.plus(queries.from(other, null));
    }
}
