package dev.varve.bind;

import dev.varve.syntax.tree.Children;
import dev.varve.syntax.tree.DataType;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Rewriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Resolves an expression's columns and types it, children first. */
record ExprBinder(QueryBinder queries, Scope scope, Map<String, DataType> variables) implements Rewriter {
    private static final Map<String, DataType> PSEUDO_COLUMNS = Map.of(
            "grouping__id",
            DataType.Scalar.BIGINT,
            "input__file__name",
            DataType.Scalar.STRING,
            "block__offset__inside__file",
            DataType.Scalar.BIGINT);

    DataType bind(Expr expr) {
        Binding binding = queries.binding();
        if (expr instanceof Expr.Column column) {
            binding.columns.put(column, resolve(column));
        } else if (expr instanceof Expr.Call call) {
            arguments(call);
        } else if (expr instanceof Expr.Over over) {
            Children.map(over, this);
            binding.types.put(over.call(), over.call().accept(new Typing(binding)));
        } else {
            Children.map(expr, this);
        }
        DataType type = expr.accept(new Typing(binding));
        binding.types.put(expr, type);
        return type;
    }

    /** A lambda's parameters take their types from the arguments before it. */
    private void arguments(Expr.Call call) {
        Children.map(call, new Rewriter() {
            @Override
            public Expr expr(Expr argument) {
                if (!(argument instanceof Expr.Lambda lambda)) {
                    bind(argument);
                    return argument;
                }
                List<DataType> types = Functions.lambdaParameters(call, queries.binding());
                Map<String, DataType> inner = new HashMap<>(variables);
                for (int i = 0; i < lambda.parameters().size(); i++) {
                    inner.put(
                            lambda.parameters().get(i).key(),
                            i < types.size() ? types.get(i) : DataType.Scalar.UNKNOWN);
                }
                new ExprBinder(queries, scope, inner).bind(lambda);
                return argument;
            }
        });
    }

    private Resolution resolve(Expr.Column column) {
        String first = column.parts().get(0).key();
        DataType variable = variables.getOrDefault(first, PSEUDO_COLUMNS.get(first));
        return variable == null ? scope.resolve(column.parts()) : new Resolution.Variable(variable);
    }

    @Override
    public Expr expr(Expr child) {
        bind(child);
        return child;
    }

    @Override
    public Query query(Query subquery) {
        queries.bind(subquery, scope);
        return subquery;
    }
}
