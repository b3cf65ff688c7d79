package dev.varve.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Finds the word that a mistyped one was meant to be. */
public final class NearMiss {
    private NearMiss() {}

    /** The closest candidate within one slip, or two for a long word. The first wins a tie. */
    public static Optional<String> of(String word, Iterable<String> candidates) {
        return all(word, candidates).stream().findFirst();
    }

    /** Every such candidate, the closest first. */
    public static List<String> all(String word, Iterable<String> candidates) {
        String typed = word.toLowerCase(Locale.ROOT);
        int allowed = typed.length() >= 7 ? 2 : typed.length() >= 3 ? 1 : 0;
        DamerauLevenshteinDistance distance = new DamerauLevenshteinDistance(allowed);
        Map<Integer, List<String>> bySlips = new TreeMap<>();
        for (String candidate : candidates) {
            int slips = distance.apply(typed, candidate.toLowerCase(Locale.ROOT));
            if (slips >= 0 && slips <= allowed && !candidate.equals(word)) {
                bySlips.computeIfAbsent(slips, count -> new ArrayList<>()).add(candidate);
            }
        }
        return bySlips.values().stream().flatMap(List::stream).toList();
    }
}
