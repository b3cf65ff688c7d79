package dev.varve.syntax.parse;

import dev.varve.syntax.tree.Assignment;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.MergeClause;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.Statement;
import dev.varve.syntax.tree.TableRef;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** UPDATE, DELETE and MERGE. */
record ChangeParser(Cursor in, RelationParser relations, ExprParser exprs) {
    Statement update() {
        int start = in.mark();
        in.expect("update");
        Relation.Table target = relations.table();
        in.expect("set");
        List<Assignment> assignments = in.list(this::assignment);
        Relation from = in.accept("from") ? relations.from() : null;
        Expr where = where();
        return new Statement.Update(in.since(start), target, assignments, from, where);
    }

    Statement delete() {
        int start = in.mark();
        in.expect("delete", "from");
        Relation.Table target = relations.table();
        Relation using = in.accept("using") ? relations.from() : null;
        Expr where = where();
        return new Statement.Delete(in.since(start), target, using, where);
    }

    Statement merge() {
        int start = in.mark();
        in.expect("merge", "into");
        Relation.Table target = relations.table();
        in.expect("using");
        Relation source = relations.primary();
        in.expect("on");
        Expr on = exprs.expr();
        List<MergeClause> clauses = new ArrayList<>();
        do {
            clauses.add(clause());
        } while (in.is("when"));
        return new Statement.Merge(in.since(start), target, source, on, List.copyOf(clauses));
    }

    private MergeClause clause() {
        in.expect("when");
        in.accept("not");
        in.expect("matched");
        boolean bySource = !in.accept("by", "target") && in.accept("by", "source");
        Expr condition = in.accept("and") ? exprs.expr() : null;
        in.expect("then");
        if (in.accept("delete")) {
            return new MergeClause.Delete(bySource, condition);
        }
        if (in.accept("update", "set")) {
            return new MergeClause.Update(bySource, condition, in.accept("*") ? List.of() : in.list(this::assignment));
        }
        in.expect("insert");
        if (in.accept("*")) {
            return new MergeClause.Insert(condition, List.of(), List.of());
        }
        List<Name> columns = in.is("(") ? in.parenthesised(() -> in.tableRef().last()) : List.of();
        in.expect("values");
        return new MergeClause.Insert(condition, columns, in.parenthesised(exprs::expr));
    }

    private Assignment assignment() {
        TableRef name = in.tableRef();
        in.expect("=");
        return new Assignment(new Expr.Column(name.span(), name.parts()), exprs.expr());
    }

    private @Nullable Expr where() {
        return in.accept("where") ? exprs.expr() : null;
    }
}
