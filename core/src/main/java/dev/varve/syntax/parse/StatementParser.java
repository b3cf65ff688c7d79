package dev.varve.syntax.parse;

import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Statement;
import java.util.Set;

/** Tells statements apart by their first words, and parses those that only steer the session. */
final class StatementParser {
    private static final Set<String> HARMLESS = Keywords.words(
            "show describe desc explain analyze refresh cache uncache clear grant revoke comment list vacuum optimize checkpoint");
    private static final Set<String> SESSION = Keywords.words("add reset reload setproject");
    private static final Set<String> UNKNOWN = Keywords.words(
            "msck dfs call import export begin start commit rollback abort lock unlock copy rename replace declare source execute do pragma attach detach install kill prepare");

    private final Cursor in;
    private final QueryParser queries;
    private final InsertParser inserts;
    private final ChangeParser changes;
    private final DdlParser ddl;

    StatementParser(Cursor in) {
        this.in = in;
        this.queries = new QueryParser(in);
        this.inserts = new InsertParser(in, queries);
        this.changes = new ChangeParser(in, queries.relations(), queries.expressions());
        this.ddl = new DdlParser(in, queries, inserts);
    }

    Statement statement() {
        int start = in.mark();
        if (in.is("(")) {
            return query(start);
        }
        return switch (in.is(Token.Kind.WORD) ? in.peek().value() : "") {
            case "select", "values", "table" -> query(start);
            case "with", "from", "insert" -> inserts.isNext() ? inserts.statement() : query(start);
            case "update" -> changes.update();
            case "delete" ->
                in.peek(1).is("jar") || in.peek(1).is("file")
                        ? other(in, start, Statement.Other.Effect.SESSION)
                        : changes.delete();
            case "merge" -> changes.merge();
            case "create" -> ddl.create();
            case "drop" -> ddl.drop();
            case "alter" -> ddl.alter();
            case "truncate" -> ddl.truncate();
            case "load" -> in.peek(1).is("data") ? inserts.load() : other(in, start, Statement.Other.Effect.UNKNOWN);
            case "set" -> set(start);
            case "use" -> use(start);
            default -> other(in, start, effect());
        };
    }

    private Statement.Other.Effect effect() {
        if (in.isAnyOf(HARMLESS) && !in.is("explain", "analyze") && !in.is("cache")) {
            return Statement.Other.Effect.NONE;
        }
        if (in.isAnyOf(SESSION)) {
            return Statement.Other.Effect.SESSION;
        }
        if (in.isAnyOf(UNKNOWN) || in.isAnyOf(HARMLESS)) {
            return Statement.Other.Effect.UNKNOWN;
        }
        throw in.expected("a statement");
    }

    static Statement other(Cursor in, int start, Statement.Other.Effect effect) {
        in.reset(start);
        String words = in.peek().value()
                + (in.peek(1).kind() == Token.Kind.WORD ? " " + in.peek(1).value() : "");
        in.skipToStatementEnd();
        return new Statement.Other(in.since(start), words, effect);
    }

    private Statement query(int start) {
        Query query = queries.query();
        return new Statement.Select(in.since(start), query);
    }

    private Statement set(int start) {
        in.next();
        int body = in.mark();
        in.skipToStatementEnd();
        String[] parts = in.since(body).text().split("=", 2);
        return new Statement.SetOption(in.since(start), parts[0].strip(), parts.length > 1 ? parts[1].strip() : null);
    }

    private Statement use(int start) {
        in.next();
        if ((in.is("database") || in.is("schema"))
                && !in.peek(1).is(";")
                && in.peek(1).kind() != Token.Kind.END) {
            in.next();
        }
        Name database = in.tableRef().last();
        return new Statement.Use(in.since(start), database);
    }
}
