package dev.varve.syntax.parse;

import dev.varve.syntax.tree.Alias;
import dev.varve.syntax.tree.Children;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.Rewriter;
import dev.varve.syntax.tree.Statement;
import java.util.List;

/** UPDATE, DELETE and MERGE have no place for a WITH, so it is moved onto each query and CTE reference inside them. */
record InlinedCtes(List<Query.With.Cte> ctes) implements Rewriter {
    static Statement into(Statement statement, List<Query.With.Cte> ctes) {
        return Children.map(statement, new InlinedCtes(ctes));
    }

    @Override
    public Query query(Query query) {
        return new Query.With(query.span().rewritten(), false, ctes, query);
    }

    @Override
    public Relation relation(Relation relation) {
        if (!(relation instanceof Relation.Table table) || table.name().parts().size() > 1) {
            return Children.map(relation, this);
        }
        for (int i = ctes.size() - 1; i >= 0; i--) {
            Query.With.Cte cte = ctes.get(i);
            if (cte.alias().name().key().equals(table.name().last().key())) {
                Alias alias = table.alias() == null
                        ? cte.alias()
                        : new Alias(table.alias().name(), cte.alias().columns());
                Query query = new Query.With(cte.span().rewritten(), false, ctes.subList(0, i), cte.query());
                return new Relation.Derived(table.span().rewritten(), query, alias, false);
            }
        }
        return table;
    }
}
