package dev.varve.history;

import java.util.Locale;

/** What it means when a day's source rows lack a key. */
public enum Feed {
    /** The key was deleted. */
    SNAPSHOT,
    /** The key is unchanged. */
    CHANGES;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
