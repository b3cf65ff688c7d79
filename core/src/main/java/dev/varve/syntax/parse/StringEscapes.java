package dev.varve.syntax.parse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Backslash escapes as Hive and Spark read them. */
final class StringEscapes {
    private static final Pattern NUMERIC = Pattern.compile("u(\\p{XDigit}{4})|([01][0-7]{2})");

    private StringEscapes() {}

    /** Appends what the escape at {@code backslash} stands for, and returns the offset after it. */
    static int decode(String text, int backslash, StringBuilder value) {
        Matcher numeric = NUMERIC.matcher(text).region(backslash + 1, text.length());
        if (numeric.lookingAt()) {
            boolean unicode = numeric.group(1) != null;
            value.append((char) Integer.parseInt(numeric.group(unicode ? 1 : 2), unicode ? 16 : 8));
            return numeric.end();
        }
        char c = text.charAt(backslash + 1);
        value.append(
                switch (c) {
                    case '0' -> "\0";
                    case 'b' -> "\b";
                    case 'n' -> "\n";
                    case 'r' -> "\r";
                    case 't' -> "\t";
                    case 'Z' -> "\u001A";
                    // These keep their backslash, for LIKE to read.
                    case '%', '_' -> "\\" + c;
                    default -> String.valueOf(c);
                });
        return backslash + 2;
    }
}
