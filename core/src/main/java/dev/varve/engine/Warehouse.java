package dev.varve.engine;

import dev.varve.bind.Catalog;
import dev.varve.bind.Partition;
import dev.varve.bind.TableName;
import dev.varve.source.Dialect;
import dev.varve.syntax.tree.Statement;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * One session with one engine. Statements are in {@link #dialect()}, with parameters filled in, and do what they would
 * do on that dialect's own engine. Every failure is a {@link VarveException} that points at the statement's span.
 */
public interface Warehouse extends AutoCloseable {
    enum Kind {
        EMBEDDED,
        HIVE,
        SPARK,
        MAXCOMPUTE,
        POSTGRES,
        MYSQL
    }

    Kind kind();

    Dialect dialect();

    /** The database that unqualified names mean, after any USE. */
    String database();

    /** The tables as they are now. Reading it scans no data. */
    Catalog catalog();

    /** A partitioned table's partitions, with every partition column's value. */
    List<Partition> partitions(TableName table);

    /** Fails as running the statements in order would for a missing table or function, but writes nothing. */
    void validate(List<Statement> statements);

    /** Runs a statement and gives the number of rows that it inserted, where the engine says. */
    OptionalLong execute(Statement statement);

    /** Runs a statement that gives rows, and hands them to the reader while they are open. */
    <T> T query(Statement statement, RowReader<T> reader);

    /**
     * Many static overwrites as one: afterwards each of the partitions holds exactly the insert's rows for it, so one that
     * gets no rows is empty, and nothing else has changed. The insert reads the tables as they were before, its own target
     * too. All of its rows fall into the partitions, and its PARTITION clause, if any, is wholly dynamic. On an engine
     * without partitions they name ordinary columns' values.
     */
    OptionalLong replace(Statement.Insert insert, List<Partition> partitions);

    /** Whether {@link #atomically} undoes everything, DDL included, when its work fails. */
    boolean hasTransactions();

    /** Runs the work in one transaction where the engine has them, and plainly where it does not. Calls may nest. */
    <T> T atomically(Supplier<T> work);

    /** Stops the statement that is running. Any thread may call it. */
    void cancel();

    /** Another session on the same warehouse, for work that runs side by side. */
    Warehouse newSession();

    @Override
    void close();
}
