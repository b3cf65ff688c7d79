package dev.varve.syntax.parse;

/**
 * Keeps trees shallow enough to walk. They grow deep in two ways: by nesting, and by chains such as {@code a + b + c},
 * in which each link hangs all that came before it one level lower.
 */
final class Depth {
    private final Cursor in;
    private int nesting;

    /** The most links under any one part of what is being parsed. */
    private int links;

    Depth(Cursor in) {
        this.in = in;
    }

    void clear() {
        nesting = 0;
        links = 0;
    }

    /** Begins a nested part. Give the answer to {@link #leave}; after an error there is no need to. */
    int enter() {
        nesting++;
        if (nesting > Parser.MAX_NESTING) {
            throw in.error("limit", "SQL is nested deeper than the limit of " + Parser.MAX_NESTING + " levels");
        }
        int beside = links;
        links = 0;
        return beside;
    }

    <T> T leave(int beside, T part) {
        nesting--;
        links = Math.max(links, beside);
        return part;
    }

    void link() {
        links++;
        if (links > Parser.MAX_CHAIN) {
            throw in.error("limit", "this chain is longer than the limit of " + Parser.MAX_CHAIN + " operators");
        }
    }

    /** Each join sees all the tables before it, so their cost grows with the square of their number. */
    void join() {
        links += Parser.MAX_CHAIN / Parser.MAX_JOINS;
        if (links > Parser.MAX_CHAIN) {
            throw in.error("limit", "this chain is longer than the limit of " + Parser.MAX_JOINS + " joins");
        }
    }
}
