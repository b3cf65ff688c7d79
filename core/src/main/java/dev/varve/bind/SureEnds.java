package dev.varve.bind;

import java.util.List;

/** How many fields stand before the first wildcard and after the last: only their positions are known. */
public record SureEnds(int before, int after) {
    public static SureEnds of(List<Field> fields) {
        int before = 0;
        while (before < fields.size() && !fields.get(before).isWildcard()) {
            before++;
        }
        int after = 0;
        while (before + after < fields.size()
                && !fields.get(fields.size() - 1 - after).isWildcard()) {
            after++;
        }
        return new SureEnds(before, after);
    }
}
