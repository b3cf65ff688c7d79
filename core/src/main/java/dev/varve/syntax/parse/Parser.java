package dev.varve.syntax.parse;

import dev.varve.source.Dialect;
import dev.varve.source.SourceFile;
import dev.varve.source.VarveException;
import dev.varve.syntax.tree.DataType;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Statement;
import dev.varve.syntax.tree.TableRef;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Parses scripts. Parameters written as {@code ${name}} are tokens, so a script need not be rendered first. */
public final class Parser {
    public static final int MAX_NESTING = 2000;

    private Parser() {}

    /** Every statement of the file. One that does not parse is {@link Statement.Unparsed}, and the rest go on. */
    public static List<Statement> script(SourceFile file, Dialect dialect) {
        Cursor in = new Cursor(file, dialect);
        StatementParser parser = new StatementParser(in);
        List<Statement> statements = new ArrayList<>();
        while (!in.is(Token.Kind.END)) {
            if (in.accept(";")) {
                continue;
            }
            int start = in.mark();
            try {
                Statement statement = parser.statement();
                if (!in.atStatementEnd()) {
                    throw in.expected("the end of the statement");
                }
                statements.add(statement);
            } catch (SyntaxError error) {
                in.skipToStatementEnd();
                statements.add(new Statement.Unparsed(in.since(start), error.diagnostic()));
            }
        }
        return List.copyOf(statements);
    }

    /** What a statement does, in terms of the tree. */
    public static List<Statement> readings(Statement statement, Dialect dialect) {
        return List.of(statement);
    }

    /** One statement, which must parse. */
    public static Statement statement(String sql, Dialect dialect) {
        return whole(new SourceFile("SQL", sql), dialect, in -> new StatementParser(in).statement());
    }

    public static Query query(String sql, Dialect dialect) {
        return whole(new SourceFile("SQL", sql), dialect, in -> new QueryParser(in).query());
    }

    public static Expr expression(SourceFile text, Dialect dialect) {
        return whole(text, dialect, in -> new QueryParser(in).expressions().expr());
    }

    public static TableRef tableName(SourceFile text, Dialect dialect) {
        return whole(text, dialect, Cursor::tableRef);
    }

    public static DataType type(String text, Dialect dialect) {
        return whole(new SourceFile("type", text), dialect, in -> new TypeParser(in).type());
    }

    private static <T> T whole(SourceFile text, Dialect dialect, Function<Cursor, T> rule) {
        Cursor in = new Cursor(text, dialect);
        try {
            T result = rule.apply(in);
            in.accept(";");
            if (!in.is(Token.Kind.END)) {
                throw in.expected("the end of the text");
            }
            return result;
        } catch (SyntaxError error) {
            throw new VarveException(error.diagnostic());
        }
    }
}
