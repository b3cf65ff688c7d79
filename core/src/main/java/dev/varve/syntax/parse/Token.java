package dev.varve.syntax.parse;

/** {@code value} is a word in lower case, a string or quoted name decoded, and anything else as typed. */
record Token(Kind kind, String value, int start, int end) {
    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        PARAMETER,
        SYMBOL,
        HINT,
        /** Text that is no token; the value says why. */
        INVALID,
        END
    }

    boolean is(String wordOrSymbol) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && value.equals(wordOrSymbol);
    }
}
