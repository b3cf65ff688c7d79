package dev.varve.engine.duckdb;

import java.util.OptionalLong;

/** A statement that has been checked and translated, and has written nothing yet. */
@FunctionalInterface
interface Action {
    Action NOTHING = OptionalLong::empty;

    /** Gives the number of rows written, if that means anything. */
    OptionalLong run();

    static Action of(Runnable work) {
        return () -> {
            work.run();
            return OptionalLong.empty();
        };
    }
}
