package dev.varve.syntax.parse;

import dev.varve.source.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits text into tokens. It never fails: bad text becomes a token that the parser reports in its place. */
final class Lexer {
    private static final List<String> LONG_SYMBOLS =
            List.of("<=>", "->>", "<=", ">=", "<>", "!=", "==", "||", "&&", "::", "->", "=>", ":=");
    private static final String SYMBOLS = "(),.;+-*/%=<>[]{}&|^~!:?@#$";
    private static final String FULL_WIDTH = "，（）；‘’“”＝。：＊＜＞";
    private static final String HALF_WIDTH = ",();''\"\"=.:*<>";
    private static final Pattern NUMBER = Pattern.compile("(?i)(?:\\d+\\.?\\d*|\\.\\d+)(?:e[-+]?\\d+)?(?:bd|[lsydf])?");

    private final String text;
    private final Dialect dialect;
    private final List<Token> tokens = new ArrayList<>();
    private int at;

    private Lexer(String text, Dialect dialect) {
        this.text = text;
        this.dialect = dialect;
    }

    static List<Token> tokens(String text, Dialect dialect) {
        Lexer lexer = new Lexer(text, dialect);
        while (lexer.at < text.length()) {
            lexer.next();
        }
        lexer.add(Token.Kind.END, "", text.length());
        return lexer.tokens;
    }

    private void next() {
        char c = text.charAt(at);
        if (c <= ' ' || c == '\uFEFF' || Character.isSpaceChar(c)) {
            at++;
        } else if (text.startsWith("--", at) || (c == '#' && dialect == Dialect.MYSQL)) {
            while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
                at++;
            }
        } else if (text.startsWith("/*", at)) {
            blockComment();
        } else if (c == '\'' || (c == '"' && dialect.hasCStyleStrings())) {
            string(at, dialect.hasCStyleStrings());
        } else if ((c == 'r' || c == 'R') && dialect == Dialect.SPARK && (peek(1) == '\'' || peek(1) == '"')) {
            string(at + 1, false);
        } else if (c == '`' || c == '"') {
            quotedName(c);
        } else if (isDigit(c) || (c == '.' && isDigit(peek(1)) && !followsName())) {
            number();
        } else if (wordEnd(at) > at) {
            word();
        } else {
            symbol(c);
        }
    }

    private void blockComment() {
        int close = text.indexOf("*/", at + 2);
        if (close < 0) {
            add(Token.Kind.INVALID, "this comment is never closed", text.length());
        } else if (peek(2) == '+'
                && !tokens.isEmpty()
                && (previous().is("select") || previous().kind() == Token.Kind.HINT)) {
            add(Token.Kind.HINT, text.substring(at + 3, close).strip(), close + 2);
        } else {
            at = close + 2;
        }
    }

    private void string(int open, boolean escapes) {
        char quote = text.charAt(open);
        StringBuilder value = new StringBuilder();
        int i = open + 1;
        while (i < text.length()) {
            char c = text.charAt(i);
            if (c == '\\' && escapes && i + 1 < text.length()) {
                i = StringEscapes.decode(text, i, value);
            } else if (c != quote) {
                value.append(c);
                i++;
            } else if (doublesQuotes() && i + 1 < text.length() && text.charAt(i + 1) == quote) {
                value.append(quote);
                i += 2;
            } else {
                add(Token.Kind.STRING, value.toString(), i + 1);
                return;
            }
        }
        add(Token.Kind.INVALID, "this string is never closed", text.length());
    }

    /** Hive reads {@code 'it''s'} as two strings side by side. */
    private boolean doublesQuotes() {
        return dialect != Dialect.HIVE && dialect != Dialect.MAXCOMPUTE;
    }

    private void quotedName(char quote) {
        String mark = String.valueOf(quote);
        int close = text.indexOf(quote, at + 1);
        while (close >= 0 && text.startsWith(mark, close + 1)) {
            close = text.indexOf(quote, close + 2);
        }
        if (close < 0) {
            add(Token.Kind.INVALID, "this quoted name is never closed", text.length());
        } else {
            add(Token.Kind.QUOTED_NAME, text.substring(at + 1, close).replace(mark + mark, mark), close + 1);
        }
    }

    /** Hive lets a name start with digits, as in {@code 7d_sales}. */
    private void number() {
        Matcher number = NUMBER.matcher(text).region(at, text.length());
        int end = number.lookingAt() ? number.end() : at + 1;
        if (isDigit(text.charAt(at)) && (followsName() || (wordEnd(end) > end && wordEnd(at) > end))) {
            word();
        } else {
            add(Token.Kind.NUMBER, text.substring(at, end), end);
        }
    }

    private void word() {
        int end = wordEnd(at);
        String word = text.substring(at, end);
        boolean parameter = word.contains("${")
                && word.replaceAll("\\$\\{[^}]*}+", "").chars().allMatch(Lexer::isDigit);
        add(parameter ? Token.Kind.PARAMETER : Token.Kind.WORD, parameter ? word : word.toLowerCase(Locale.ROOT), end);
    }

    private int wordEnd(int from) {
        int i = from;
        while (i < text.length()) {
            char c = text.charAt(i);
            int close = c == '$' ? parameterEnd(i) : i;
            if (close > i) {
                i = close;
            } else if (c == '_' || Character.isLetterOrDigit(c) || (c == '$' && i > from)) {
                i++;
            } else {
                break;
            }
        }
        return i;
    }

    /** Where the {@code ${...}} at this offset ends, or the offset itself if there is none. */
    private int parameterEnd(int from) {
        if (!text.startsWith("${", from)) {
            return from;
        }
        int depth = 0;
        for (int i = from + 1; i < text.length() && text.charAt(i) != '\n'; i++) {
            depth += text.charAt(i) == '{' ? 1 : text.charAt(i) == '}' ? -1 : 0;
            if (depth == 0) {
                return i + 1;
            }
        }
        return from;
    }

    private void symbol(char c) {
        for (String symbol : LONG_SYMBOLS) {
            if (text.startsWith(symbol, at)) {
                add(Token.Kind.SYMBOL, symbol, at + symbol.length());
                return;
            }
        }
        int wide = FULL_WIDTH.indexOf(c);
        if (SYMBOLS.indexOf(c) >= 0) {
            add(Token.Kind.SYMBOL, String.valueOf(c), at + 1);
        } else if (wide >= 0) {
            add(
                    Token.Kind.INVALID,
                    "`" + c + "` is a full-width character; SQL needs `" + HALF_WIDTH.charAt(wide) + "`",
                    at + 1);
        } else {
            String character = Character.toString(text.codePointAt(at));
            add(Token.Kind.INVALID, "unexpected character `" + character + "`", at + character.length());
        }
    }

    /** Whether a dot or a digit here goes on with a dotted name, as in {@code t.1d}. */
    private boolean followsName() {
        if (tokens.isEmpty() || previous().end() != at) {
            return false;
        }
        Token last = previous();
        return last.is(".")
                || last.kind() == Token.Kind.QUOTED_NAME
                || (last.kind() == Token.Kind.WORD && !Keywords.isReserved(last.value()));
    }

    private Token previous() {
        return tokens.get(tokens.size() - 1);
    }

    private char peek(int ahead) {
        return at + ahead < text.length() ? text.charAt(at + ahead) : '\0';
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    private void add(Token.Kind kind, String value, int end) {
        tokens.add(new Token(kind, value, at, end));
        at = end;
    }
}
