package dev.varve.syntax.tree;

import dev.varve.source.Span;
import java.util.Locale;

/** One identifier, without its quotes. It may hold a parameter, as {@code orders_${suffix}} does. */
public record Name(Span span, String text, boolean quoted) implements Node {
    public static Name of(String text) {
        return new Name(Span.NONE, text, false);
    }

    /** A name from a catalog or a user, which may be a keyword or hold any character. */
    public static Name quoted(String text) {
        return new Name(Span.NONE, text, true);
    }

    /** The form in which names are compared. */
    public String key() {
        // Most names are in lower case already, and this finds that out sooner than toLowerCase does.
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c > 'z' || (c <= 'Z' && c >= 'A')) {
                return text.toLowerCase(Locale.ROOT);
            }
        }
        return text;
    }
}
