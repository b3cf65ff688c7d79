package dev.varve.syntax.tree;

import java.util.List;

/** Rebuilds each kind of statement around its rewritten children. The table it writes is not one of them. */
record StatementChildren(Children parts) implements Statement.Visitor<Statement> {
    @Override
    public Statement select(Statement.Select node) {
        return new Statement.Select(node.span().rewritten(), parts.query(node.query()));
    }

    @Override
    public Statement insert(Statement.Insert node) {
        return new Statement.Insert(
                node.span().rewritten(),
                node.overwrite(),
                node.table(),
                partition(node.partition()),
                node.ifNotExists(),
                node.columns(),
                parts.query(node.query()));
    }

    @Override
    public Statement insertDirectory(Statement.InsertDirectory node) {
        return new Statement.InsertDirectory(node.span().rewritten(), node.path(), parts.query(node.query()));
    }

    @Override
    public Statement multiInsert(Statement.MultiInsert node) {
        return new Statement.MultiInsert(
                node.span().rewritten(), Children.each(node.branches(), branch -> branch.accept(this)));
    }

    @Override
    public Statement createTable(Statement.CreateTable node) {
        return new Statement.CreateTable(
                node.span().rewritten(),
                node.table(),
                node.flags(),
                node.columns(),
                node.partitionColumns(),
                node.comment(),
                node.options(),
                node.like(),
                node.query() == null ? null : parts.query(node.query()));
    }

    @Override
    public Statement createView(Statement.CreateView node) {
        return new Statement.CreateView(
                node.span().rewritten(), node.view(), node.flags(), node.columns(), parts.query(node.query()));
    }

    @Override
    public Statement createDatabase(Statement.CreateDatabase node) {
        return node;
    }

    @Override
    public Statement drop(Statement.Drop node) {
        return node;
    }

    @Override
    public Statement alter(Statement.Alter node) {
        return node;
    }

    @Override
    public Statement truncate(Statement.Truncate node) {
        return new Statement.Truncate(node.span().rewritten(), node.table(), partition(node.partition()));
    }

    @Override
    public Statement delete(Statement.Delete node) {
        return new Statement.Delete(
                node.span().rewritten(), node.target(), parts.optional(node.using()), parts.optional(node.where()));
    }

    @Override
    public Statement update(Statement.Update node) {
        return new Statement.Update(
                node.span().rewritten(),
                node.target(),
                assignments(node.assignments()),
                parts.optional(node.from()),
                parts.optional(node.where()));
    }

    @Override
    public Statement merge(Statement.Merge node) {
        return new Statement.Merge(
                node.span().rewritten(),
                node.target(),
                parts.relation(node.source()),
                parts.expr(node.on()),
                Children.each(node.clauses(), this::clause));
    }

    @Override
    public Statement load(Statement.Load node) {
        return new Statement.Load(
                node.span().rewritten(), node.path(), node.overwrite(), node.table(), partition(node.partition()));
    }

    @Override
    public Statement setOption(Statement.SetOption node) {
        return node;
    }

    @Override
    public Statement use(Statement.Use node) {
        return node;
    }

    @Override
    public Statement other(Statement.Other node) {
        return node;
    }

    @Override
    public Statement unparsed(Statement.Unparsed node) {
        return node;
    }

    private List<PartitionValue> partition(List<PartitionValue> old) {
        return Children.each(old, entry -> new PartitionValue(entry.column(), parts.optional(entry.value())));
    }

    private List<Assignment> assignments(List<Assignment> old) {
        return Children.each(old, assignment -> new Assignment(assignment.column(), parts.expr(assignment.value())));
    }

    private MergeClause clause(MergeClause old) {
        Expr condition = parts.optional(old.condition());
        if (old instanceof MergeClause.Update update) {
            return new MergeClause.Update(update.bySource(), condition, assignments(update.assignments()));
        }
        if (old instanceof MergeClause.Insert insert) {
            return new MergeClause.Insert(condition, insert.columns(), parts.exprs(insert.values()));
        }
        return new MergeClause.Delete(((MergeClause.Delete) old).bySource(), condition);
    }
}
