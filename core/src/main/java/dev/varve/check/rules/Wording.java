package dev.varve.check.rules;

import dev.varve.source.NearMiss;
import dev.varve.syntax.tree.Node;
import java.util.Collection;
import java.util.stream.Collectors;

/** Phrases that several rules use. */
final class Wording {
    private static final int LONGEST_QUOTE = 60;
    private static final int MOST_NAMES = 12;

    private Wording() {}

    /** The user's own text for a node, on one line. */
    static String text(Node node) {
        String text = node.span().original().text().replaceAll("\\s+", " ");
        return text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    }

    static String quote(Node node) {
        return "`" + text(node) + "`";
    }

    /** The end of a message: the likely name, if there is one. */
    static String didYouMean(String word, Collection<String> candidates) {
        return NearMiss.of(word, candidates)
                .map(meant -> "; did you mean `" + meant + "`?")
                .orElse("");
    }

    static String names(Collection<String> names) {
        return names.stream().limit(MOST_NAMES).collect(Collectors.joining(", "))
                + (names.size() > MOST_NAMES ? " and " + (names.size() - MOST_NAMES) + " more" : "");
    }
}
