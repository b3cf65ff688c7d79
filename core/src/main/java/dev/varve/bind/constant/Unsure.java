package dev.varve.bind.constant;

/** Abandons an evaluation whose result could depend on an engine's version, its settings or a table. */
final class Unsure extends RuntimeException {
    Unsure() {
        super(null, null, false, false);
    }

    static void unless(boolean certain) {
        if (!certain) {
            throw new Unsure();
        }
    }
}
