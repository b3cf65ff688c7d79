package dev.varve.syntax.parse;

import dev.varve.source.Span;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.PartitionValue;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.Statement;
import dev.varve.syntax.tree.TableRef;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** INSERT in all its forms, and LOAD DATA. */
record InsertParser(Cursor in, QueryParser queries) {
    /** Whether the WITH or FROM that comes next leads up to an INSERT rather than a SELECT. */
    boolean isNext() {
        int start = in.mark();
        while (!in.is("insert") && !in.is("select") && !in.atStatementEnd()) {
            in.skip();
        }
        boolean insert = in.is("insert");
        in.reset(start);
        return insert;
    }

    Statement statement() {
        int start = in.mark();
        Prefix prefix = prefix();
        if (prefix.from() == null) {
            return insert(prefix, start);
        }
        List<Statement> branches = new ArrayList<>();
        while (in.is("insert")) {
            // Nodes are told apart by identity, so each branch parses a prefix of its own.
            int branch = in.mark();
            in.reset(start);
            Prefix own = prefix();
            in.reset(branch);
            branches.add(insert(own, branch));
        }
        return new Statement.MultiInsert(in.since(start), List.copyOf(branches));
    }

    private record Prefix(
            boolean recursive,
            List<Query.With.Cte> ctes,
            @Nullable Relation from) {}

    private Prefix prefix() {
        boolean recursive = in.is("with", "recursive");
        List<Query.With.Cte> ctes = in.is("with") ? queries.ctes() : List.of();
        return new Prefix(
                recursive, ctes, in.accept("from") ? queries.relations().from() : null);
    }

    private Statement insert(Prefix prefix, int start) {
        in.expect("insert");
        boolean overwrite = in.accept("overwrite");
        if (overwrite && (in.accept("local", "directory") || in.accept("directory"))) {
            String path = in.is(Token.Kind.STRING) ? in.string() : "";
            while (!in.is("select") && !in.is("with") && !queries.atSubquery() && !in.atStatementEnd()) {
                in.skip();
            }
            Query query = body(prefix);
            return new Statement.InsertDirectory(span(prefix, start), path, query);
        }
        if (!overwrite) {
            in.expect("into");
        }
        in.accept("table");
        TableRef table = in.tableRef();
        List<Name> columns = columns();
        List<PartitionValue> partition = partition();
        boolean ifNotExists = in.accept("if", "not", "exists");
        columns = columns.isEmpty() ? columns() : columns;
        Query query = body(prefix);
        return new Statement.Insert(span(prefix, start), overwrite, table, partition, ifNotExists, columns, query);
    }

    private Span span(Prefix prefix, int start) {
        return prefix.from() == null ? in.since(start) : in.since(start).rewritten();
    }

    private List<Name> columns() {
        return in.is("(") && !queries.atSubquery() ? in.parenthesised(in::name) : List.of();
    }

    private Query body(Prefix prefix) {
        Query query = prefix.from() == null ? queries.query() : queries.selectFrom(prefix.from());
        return prefix.ctes().isEmpty()
                ? query
                : new Query.With(query.span().rewritten(), prefix.recursive(), prefix.ctes(), query);
    }

    List<PartitionValue> partition() {
        return in.accept("partition")
                ? in.parenthesised(() -> new PartitionValue(
                        in.name(), in.accept("=") ? queries.expressions().value() : null))
                : List.of();
    }

    Statement load() {
        int start = in.mark();
        in.expect("load", "data");
        in.accept("local");
        if (!in.accept("inpath")) {
            return StatementParser.other(in, start, Statement.Other.Effect.UNKNOWN);
        }
        String path = in.string();
        boolean overwrite = in.accept("overwrite");
        in.expect("into", "table");
        TableRef table = in.tableRef();
        List<PartitionValue> partition = partition();
        if (in.is("inputformat")) {
            in.skipToStatementEnd();
        }
        return new Statement.Load(in.since(start), path, overwrite, table, partition);
    }
}
