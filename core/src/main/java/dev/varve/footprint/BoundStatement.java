package dev.varve.footprint;

import dev.varve.bind.Binding;
import dev.varve.bind.Session;
import dev.varve.bind.TableName;
import dev.varve.syntax.tree.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A statement with its parameters still in it, and the tables that it touches.
 *
 * @param database the current database when it starts
 */
public record BoundStatement(Statement statement, Binding binding, String database, List<Access> accesses) {
    /** Follows a script's statements from a session, which is left as it was. */
    public static List<BoundStatement> of(List<Statement> statements, Session before) {
        Session session = new Session(before, before.dialect(), before.database());
        Views views = new Views(session);
        Set<TableName> dropped = new HashSet<>();
        List<BoundStatement> bound = new ArrayList<>();
        for (Statement statement : statements) {
            Access.Site site = new Access.Site(bound.size(), session.database(), session.dialect(), session::resolve);
            Binding binding = session.bind(statement);
            List<Access> accesses = new ArrayList<>();
            new Accesses(session, binding, site, dropped, new Reads(session, views, site, accesses), accesses)
                    .add(statement);
            bound.add(new BoundStatement(statement, binding, session.database(), List.copyOf(accesses)));
            views.follow(statement);
            session.apply(statement, binding);
        }
        return List.copyOf(bound);
    }

    /** Whether it is not understood, so that nothing may be moved past it. */
    public boolean isBarrier() {
        return statement instanceof Statement.Unparsed
                || (statement instanceof Statement.Other other && other.effect() == Statement.Other.Effect.UNKNOWN)
                || (statement instanceof Statement.Drop drop && drop.kind() == Statement.Drop.Kind.DATABASE)
                || (statement instanceof Statement.Use use
                        && use.database().text().contains("${"));
    }

    /** A barrier that changes no table. */
    public boolean opensOrCommits() {
        return statement instanceof Statement.Other other && other.opensOrCommits();
    }

    /** Whether it may touch tables that are not among its accesses. */
    public boolean isUnbounded() {
        return statement instanceof Statement.Unparsed ? !Guesses.areComplete(statement.span()) : isBarrier();
    }

    /** Whether it writes a table. A view stores nothing, so stays current without being made again. */
    public boolean storesRows() {
        return !(statement instanceof Statement.CreateView)
                && accesses.stream().anyMatch(access -> access.kind().writes());
    }

    /** Whether it makes a table or view that only its own session can see. */
    public boolean createsTemporary() {
        return ScratchTables.isTemporary(statement);
    }

    /** SET, USE, ADD JAR and the like: it changes no table, and later statements need it to have run in their session. */
    public boolean configuresSession() {
        return statement instanceof Statement.SetOption
                || statement instanceof Statement.Use
                || (statement instanceof Statement.Other other && other.effect() == Statement.Other.Effect.SESSION);
    }
}
