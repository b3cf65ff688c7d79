package dev.varve.syntax.parse;

import dev.varve.source.Dialect;
import dev.varve.source.NearMiss;
import dev.varve.syntax.tree.Alteration;
import dev.varve.syntax.tree.ColumnDefinition;
import dev.varve.syntax.tree.DataType;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.PartitionValue;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Statement;
import dev.varve.syntax.tree.TableRef;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/** CREATE, DROP, ALTER and TRUNCATE. Storage clauses are passed over: they decide no row's value. */
record DdlParser(Cursor in, QueryParser queries, InsertParser inserts) {
    private static final Set<String> TABLE_KINDS =
            Keywords.words("temporary temp global local external transactional managed unlogged materialized");
    private static final Set<String> CONSTRAINTS = Keywords.words("constraint primary foreign unique check");
    private static final Set<String> ROUTINES = Keywords.words("function macro");
    private static final Set<String> KEEPS_ROWS = Keywords.words(
            "tblproperties serdeproperties comment lifecycle compact concatenate touch owner statistics");

    Statement create() {
        int start = in.mark();
        in.expect("create");
        Set<Statement.Flag> flags = EnumSet.noneOf(Statement.Flag.class);
        if (in.accept("or", "replace")) {
            flags.add(Statement.Flag.OR_REPLACE);
        }
        while (in.isAnyOf(TABLE_KINDS)) {
            String word = in.next().value();
            if (word.startsWith("temp")) {
                flags.add(Statement.Flag.TEMPORARY);
            } else if (word.equals("external")) {
                flags.add(Statement.Flag.EXTERNAL);
            }
        }
        if (in.accept("database") || in.accept("schema")) {
            boolean ifNotExists = in.accept("if", "not", "exists");
            Name name = in.tableRef().last();
            in.skipToStatementEnd();
            return new Statement.CreateDatabase(in.since(start), name, ifNotExists);
        }
        boolean view = in.accept("view");
        if (!view && !in.accept("table")) {
            return unmodelled(start);
        }
        if (in.accept("if", "not", "exists")) {
            flags.add(Statement.Flag.IF_NOT_EXISTS);
        }
        return view ? view(Set.copyOf(flags), start) : table(Set.copyOf(flags), start);
    }

    private Statement unmodelled(int start) {
        if (!in.is(Token.Kind.WORD)
                || NearMiss.of(in.peek().value(), List.of("table", "view", "database", "external"))
                        .isPresent()) {
            throw in.expected("`table`, `view` or `database`");
        }
        Statement.Other.Effect effect = in.isAnyOf(ROUTINES)
                ? Statement.Other.Effect.SESSION
                : in.is("index") ? Statement.Other.Effect.NONE : Statement.Other.Effect.UNKNOWN;
        return StatementParser.other(in, start, effect);
    }

    private Statement view(Set<Statement.Flag> flags, int start) {
        TableRef name = in.tableRef();
        List<Name> columns =
                in.is("(") ? columns().stream().map(ColumnDefinition::name).toList() : List.of();
        while (!in.atStatementEnd() && !atBody()) {
            in.skip();
        }
        if (in.atStatementEnd()) {
            return StatementParser.other(in, start, Statement.Other.Effect.UNKNOWN);
        }
        in.accept("as");
        Query query = queries.query();
        return new Statement.CreateView(in.since(start), name, flags, columns, query);
    }

    private Statement table(Set<Statement.Flag> flags, int start) {
        TableRef name = in.tableRef();
        TableRef like = in.accept("like") ? in.tableRef() : null;
        List<ColumnDefinition> columns = in.is("(") && !queries.atSubquery() ? columns() : List.of();
        List<ColumnDefinition> partitions = List.of();
        String comment = "";
        StringJoiner options = new StringJoiner(" ");
        while (!in.atStatementEnd() && !atBody()) {
            if (in.accept("partitioned", "by")) {
                partitions = in.is("(") ? columns() : partitions;
            } else if (in.accept("comment")) {
                in.accept("=");
                comment = in.string();
            } else {
                int option = in.mark();
                do {
                    if (in.is("create") || in.is("insert") || in.is("drop") || in.is(")")) {
                        throw in.expected("`;`");
                    }
                    in.skip();
                } while (!in.atStatementEnd() && !atBody() && !in.is("partitioned") && !in.is("comment"));
                options.add(in.since(option).text());
            }
        }
        in.accept("as");
        Query query = in.atStatementEnd() ? null : queries.query();
        return new Statement.CreateTable(
                in.since(start), name, flags, columns, partitions, comment, options.toString(), like, query);
    }

    /** The AS before a query, not that of STORED AS or NULL DEFINED AS. */
    private boolean atBody() {
        int start = in.mark();
        boolean as = in.accept("as");
        boolean body = in.is("select")
                || queries.atSubquery()
                || (as && (in.is("with") || in.is("from") || in.is("values") || in.is("table")));
        in.reset(start);
        return body;
    }

    private List<ColumnDefinition> columns() {
        return in.parenthesised(this::column).stream().flatMap(Optional::stream).toList();
    }

    /** A column, or nothing for a constraint, an index or a partition transform such as {@code days(ts)}. */
    private Optional<ColumnDefinition> column() {
        boolean constraint =
                (in.isAnyOf(CONSTRAINTS) && (in.is("constraint") || in.peek(1).is("key")))
                        || in.peek(1).is("(")
                        || (in.dialect() == Dialect.MYSQL && (in.is("key") || in.is("index") || in.is("unique")));
        Name name = in.anyName();
        DataType type =
                constraint || atColumnEnd() || in.is("comment") ? DataType.Scalar.UNKNOWN : new TypeParser(in).type();
        String comment = "";
        while (!atColumnEnd()) {
            if (in.accept("comment")) {
                comment = in.string();
            } else {
                in.skip();
            }
        }
        return constraint ? Optional.empty() : Optional.of(new ColumnDefinition(name, type, comment));
    }

    private boolean atColumnEnd() {
        return in.is(",") || in.is(")") || in.atStatementEnd();
    }

    Statement drop() {
        int start = in.mark();
        in.expect("drop");
        in.accept("materialized");
        in.accept("temporary");
        Statement.Drop.Kind kind = in.accept("table")
                ? Statement.Drop.Kind.TABLE
                : in.accept("view")
                        ? Statement.Drop.Kind.VIEW
                        : in.accept("database") || in.accept("schema") ? Statement.Drop.Kind.DATABASE : null;
        if (kind == null) {
            return unmodelled(start);
        }
        boolean ifExists = in.accept("if", "exists");
        List<TableRef> names = in.list(in::tableRef);
        boolean cascade = !in.accept("restrict") && in.accept("cascade");
        in.accept("purge");
        return new Statement.Drop(in.since(start), kind, names, ifExists, cascade);
    }

    Statement truncate() {
        int start = in.mark();
        in.expect("truncate");
        in.accept("table");
        TableRef table = in.tableRef();
        List<PartitionValue> partition = inserts.partition();
        in.accept("force");
        return new Statement.Truncate(in.since(start), table, partition);
    }

    Statement alter() {
        int start = in.mark();
        if (!in.accept("alter", "table") && !in.accept("alter", "view")) {
            return StatementParser.other(in, start, Statement.Other.Effect.UNKNOWN);
        }
        in.accept("if", "exists");
        TableRef table = in.tableRef();
        Alteration change = alteration();
        in.skipToStatementEnd();
        return new Statement.Alter(in.since(start), table, change);
    }

    private Alteration alteration() {
        if (in.accept("rename", "to")) {
            return new Alteration.Rename(in.tableRef());
        }
        if (in.accept("add", "columns") || in.accept("add", "column")) {
            return new Alteration.AddColumns(
                    in.is("(") ? columns() : column().stream().toList());
        }
        if (in.accept("add", "if", "not", "exists") || (in.peek(1).is("partition") && in.accept("add"))) {
            List<List<PartitionValue>> added = new ArrayList<>();
            while (!in.atStatementEnd()) {
                if (in.is("partition")) {
                    added.add(inserts.partition());
                } else {
                    in.skip();
                }
            }
            return new Alteration.AddPartitions(List.copyOf(added));
        }
        boolean ifExists = in.accept("drop", "if", "exists");
        if (ifExists || (in.is("drop", "partition", "(") && in.accept("drop"))) {
            return new Alteration.DropPartitions(ifExists, in.list(() -> {
                in.expect("partition");
                return in.parenthesised(this::partitionTest);
            }));
        }
        inserts.partition();
        if (!in.is(Token.Kind.WORD)) {
            throw in.expected("a change to the table");
        }
        return new Alteration.Other(
                in.isAnyOf(KEEPS_ROWS) || KEEPS_ROWS.contains(in.peek(1).value()));
    }

    private Expr.Binary partitionTest() {
        int start = in.mark();
        if (queries.expressions().expr() instanceof Expr.Binary test
                && test.operator().isComparison()) {
            return test;
        }
        in.reset(start);
        throw in.expected("a partition column compared with a value");
    }
}
