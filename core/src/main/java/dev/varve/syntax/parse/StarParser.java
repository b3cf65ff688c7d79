package dev.varve.syntax.parse;

import dev.varve.source.Dialect;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What may follow a star: the columns to leave out, replace or rename. */
record StarParser(Cursor in) {
    private static final Set<String> STAR_CHANGES = Keywords.words("replace rename");

    Expr star(List<Name> qualifier, int start) {
        List<Name> except = new ArrayList<>(0);
        if ((in.is("except", "(") && !in.peek(2).is("select") && !in.peek(2).is("(")) || in.is("exclude", "(")) {
            in.next();
            for (List<Name> parts : in.parenthesised(() -> in.tableRef().parts())) {
                // Of `a.b`, only the binder could say whether it is a table's column or a struct's member.
                if (parts.size() > 1) {
                    in.approximate();
                }
                except.add(parts.get(parts.size() - 1));
            }
        } else if (in.dialect() == Dialect.DUCKDB && in.accept("exclude")) {
            except.add(in.name());
        }
        while (in.peek(1).is("(") && in.acceptAnyOf(STAR_CHANGES)) {
            in.approximate();
            in.skip();
        }
        return new Expr.Star(in.since(start), qualifier, List.copyOf(except));
    }
}
