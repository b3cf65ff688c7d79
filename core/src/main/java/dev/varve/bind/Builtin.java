package dev.varve.bind;

/** What Varve knows of a function, whichever engine runs it. */
public record Builtin(String name, Kind kind, Volatility volatility) {
    public enum Kind {
        SCALAR,
        AGGREGATE,
        WINDOW,
        GENERATOR
    }

    public enum Volatility {
        /** The same arguments give the same value. */
        STABLE,
        /** It reads the clock. */
        CLOCK,
        /** Each call gives another value. */
        RANDOM,
        /** It depends on how rows are laid out in files and tasks, or runs the user's own code. */
        UNPREDICTABLE
    }
}
