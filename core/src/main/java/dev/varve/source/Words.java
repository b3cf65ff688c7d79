package dev.varve.source;

import java.util.Locale;

/** English for messages. */
public final class Words {
    private Words() {}

    /** "1 file", "1,200 files". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
