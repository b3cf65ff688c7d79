package dev.varve.cli;

import java.util.Set;

/** Loads DuckDB on another core while the arguments and scripts are read: each takes about a tenth of a second. */
final class HeadStart extends Thread {
    private static final Set<String> OPEN_A_WAREHOUSE =
            Set.of("backfill", "demo", "history", "load", "sql", "status", "unpivot");

    private HeadStart() {
        super("varve-head-start");
    }

    /** Join the thread before exiting: a process that exits while a native library is loading can crash. */
    static Thread begin(String[] arguments) {
        boolean embedded = arguments.length > 0 && OPEN_A_WAREHOUSE.contains(arguments[0]);
        for (String argument : arguments) {
            embedded &= !argument.contains("jdbc:") && !argument.equals("--help");
        }
        Thread thread = new HeadStart();
        if (embedded) {
            thread.start();
        }
        return thread;
    }

    @Override
    public void run() {
        try {
            Class.forName("org.duckdb.DuckDBDriver");
            Class.forName("org.duckdb.DuckDBNative");
        } catch (ClassNotFoundException | LinkageError e) {
            // The command meets the same failure when it opens the warehouse, and reports it.
        }
    }
}
