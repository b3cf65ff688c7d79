package dev.varve.history;

import org.jspecify.annotations.Nullable;

/** What stands in the end column of a version that still holds: any literal, or SQL's NULL. */
public record OpenEnd(@Nullable String value) {
    public static OpenEnd parse(String typed) {
        return new OpenEnd(typed.equalsIgnoreCase("null") ? null : typed);
    }

    @Override
    public String toString() {
        return value == null ? "NULL" : value;
    }
}
