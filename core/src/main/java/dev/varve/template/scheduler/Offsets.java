package dev.varve.template.scheduler;

import dev.varve.source.Diagnostic;
import dev.varve.source.VarveException;

/** Whole-number arithmetic with {@code + - * /} and parentheses, as in the {@code -7*2} of an offset. */
public final class Offsets {
    private final String text;
    private int at;

    private Offsets(String text) {
        this.text = text.replace(" ", "");
    }

    public static long evaluate(String text) {
        Offsets reader = new Offsets(text);
        try {
            long value = reader.sum();
            if (reader.at == reader.text.length()) {
                return value;
            }
        } catch (ArithmeticException | NumberFormatException e) {
            throw new VarveException(unreadable(text), e);
        }
        throw new VarveException(unreadable(text));
    }

    /** An offset in days, where {@code 1/24} is an hour and {@code 15/24/60} a quarter of one. */
    static long minutes(String days) {
        int slash = days.indexOf('/');
        return evaluate(
                slash < 0 ? "1440*(" + days + ")" : "1440*(" + days.substring(0, slash) + ")" + days.substring(slash));
    }

    private static Diagnostic unreadable(String text) {
        return Diagnostic.error("date-expression", "cannot read `" + text + "` as a number");
    }

    private long sum() {
        long value = product();
        while (text.startsWith("+", at) || text.startsWith("-", at)) {
            value = Math.addExact(value, product());
        }
        return value;
    }

    private long product() {
        long value = factor();
        while (true) {
            if (accept('*')) {
                value = Math.multiplyExact(value, factor());
            } else if (accept('/')) {
                value /= factor();
            } else if (accept('%')) {
                value %= factor();
            } else {
                return value;
            }
        }
    }

    private long factor() {
        if (accept('-')) {
            return -factor();
        }
        accept('+');
        if (accept('(')) {
            long inner = sum();
            if (!accept(')')) {
                throw new VarveException(unreadable(text));
            }
            return inner;
        }
        int start = at;
        while (at < text.length() && Character.isDigit(text.charAt(at))) {
            at++;
        }
        return Long.parseLong(text, start, at, 10);
    }

    private boolean accept(char c) {
        boolean found = at < text.length() && text.charAt(at) == c;
        at += found ? 1 : 0;
        return found;
    }
}
