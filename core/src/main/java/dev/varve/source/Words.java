package dev.varve.source;

/** English for messages. */
public final class Words {
    private Words() {}

    /** "1 file", "1,200 files". */
    public static String count(long number, String noun) {
        // Not String.format, whose locale data takes a hundredth of a short run to load.
        return Long.toString(number).replaceAll("\\B(?=(\\d{3})+$)", ",") + " " + noun + (number == 1 ? "" : "s");
    }
}
