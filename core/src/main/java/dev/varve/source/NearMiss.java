package dev.varve.source;

import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Finds the word that a mistyped one was meant to be. */
public final class NearMiss {
    private NearMiss() {}

    /** The closest candidate within one slip, or two for a long word. The first wins a tie. */
    public static Optional<String> of(String word, Iterable<String> candidates) {
        String typed = word.toLowerCase(Locale.ROOT);
        int allowed = typed.length() >= 7 ? 2 : typed.length() >= 3 ? 1 : 0;
        DamerauLevenshteinDistance distance = new DamerauLevenshteinDistance(allowed);
        String best = null;
        int least = allowed + 1;
        for (String candidate : candidates) {
            int slips = distance.apply(typed, candidate.toLowerCase(Locale.ROOT));
            if (slips >= 0 && slips < least && !candidate.equals(word)) {
                best = candidate;
                least = slips;
            }
        }
        return Optional.ofNullable(best);
    }
}
