package dev.varve.history;

import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

/** What must happen to one version, which its key and start identify. */
public enum Change {
    OPEN,
    /** It gets an end, or another one. */
    CLOSE,
    REOPEN,
    /** It gets other values, and perhaps another end. */
    CORRECT,
    DROP,
    /** Nothing can: the source gives the key twice on one day. */
    DUPLICATE,
    /** Nothing can: the table holds two versions of the key on one day. */
    OVERLAP;

    public static Change parse(String text) {
        return valueOf(text.strip().toUpperCase(Locale.ROOT));
    }

    /** The condition that the row of a staged table, aliased {@code c}, is one of these. */
    static String among(Collection<Change> changes) {
        return changes.stream()
                .sorted()
                .map(change -> "'" + change + "'")
                .collect(Collectors.joining(", ", "c.varve_change in (", ")"));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
