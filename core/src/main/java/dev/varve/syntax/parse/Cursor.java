package dev.varve.syntax.parse;

import dev.varve.source.Diagnostic;
import dev.varve.source.Dialect;
import dev.varve.source.NearMiss;
import dev.varve.source.SourceFile;
import dev.varve.source.Span;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.TableRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The parser's place among the tokens, and the small steps that every rule takes. */
final class Cursor {
    private final SourceFile file;
    private final Dialect dialect;
    private final List<Token> tokens;
    private int at;
    private int depth;

    Cursor(SourceFile file, Dialect dialect) {
        this(file, dialect, Lexer.tokens(file.text(), dialect));
    }

    Cursor(SourceFile file, Dialect dialect, List<Token> tokens) {
        this.file = file;
        this.dialect = dialect;
        this.tokens = tokens;
    }

    Dialect dialect() {
        return dialect;
    }

    int mark() {
        return at;
    }

    void reset(int mark) {
        at = mark;
    }

    Token peek() {
        return tokens.get(at);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(at + ahead, tokens.size() - 1));
    }

    Token next() {
        Token token = peek();
        if (token.kind() != Token.Kind.END) {
            at++;
        }
        return token;
    }

    boolean is(Token.Kind kind) {
        return peek().kind() == kind;
    }

    boolean is(String word) {
        return peek().is(word);
    }

    /** Whether these words come next, in this order. */
    boolean is(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (!peek(i).is(words[i])) {
                return false;
            }
        }
        return true;
    }

    boolean isAnyOf(Set<String> words) {
        return is(Token.Kind.WORD) && words.contains(peek().value());
    }

    boolean atStatementEnd() {
        return is(";") || is(Token.Kind.END);
    }

    boolean accept(String word) {
        boolean found = is(word);
        at += found ? 1 : 0;
        return found;
    }

    boolean accept(String... words) {
        boolean found = is(words);
        at += found ? words.length : 0;
        return found;
    }

    void expect(String... words) {
        for (String word : words) {
            if (!accept(word)) {
                throw expected("`" + word + "`");
            }
        }
    }

    /** From the token at the mark to the last one taken. */
    Span since(int mark) {
        int start = tokens.get(mark).start();
        return file.span(start, at > mark ? tokens.get(at - 1).end() : start);
    }

    Span span(Token token) {
        return file.span(token.start(), token.end());
    }

    boolean atName() {
        return is(Token.Kind.QUOTED_NAME)
                || is(Token.Kind.PARAMETER)
                || (is(Token.Kind.WORD) && !Keywords.isReserved(peek().value()));
    }

    Name name() {
        if (!atName()) {
            throw expected("a name");
        }
        return anyName();
    }

    /** After a dot or AS, even a keyword is a name. */
    Name anyName() {
        if (!atName() && !is(Token.Kind.WORD)) {
            throw expected("a name");
        }
        Token token = next();
        Span span = span(token);
        boolean quoted = token.kind() == Token.Kind.QUOTED_NAME;
        return new Name(span, quoted ? token.value() : span.text(), quoted);
    }

    boolean atBareAlias() {
        return atName() && (!is(Token.Kind.WORD) || Keywords.canBeBareAlias(peek().value()));
    }

    TableRef tableRef() {
        int start = at;
        List<Name> parts = new ArrayList<>(List.of(name()));
        while (accept(".")) {
            parts.add(anyName());
        }
        Name only = parts.get(0);
        if (parts.size() == 1
                && only.quoted()
                && dialect.isHiveFamily()
                && only.text().indexOf('.') > 0) {
            // Hive reads `db.table` as two names.
            parts = Stream.of(only.text().split("\\.", 2))
                    .map(part -> new Name(only.span().rewritten(), part, true))
                    .toList();
        }
        return new TableRef(since(start), List.copyOf(parts));
    }

    String string() {
        if (!is(Token.Kind.STRING)) {
            throw expected("a string");
        }
        StringBuilder value = new StringBuilder();
        while (is(Token.Kind.STRING)) {
            value.append(next().value());
        }
        return value.toString();
    }

    <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(","));
        return List.copyOf(items);
    }

    <T> List<T> parenthesised(Supplier<T> item) {
        expect("(");
        List<T> items = is(")") ? List.of() : list(item);
        expect(")");
        return items;
    }

    /** Passes over one token, or a whole parenthesised group. */
    void skip() {
        int open = 0;
        do {
            if (is(Token.Kind.INVALID) || (open > 0 && atStatementEnd())) {
                throw expected("`)`");
            }
            open += is("(") ? 1 : is(")") ? -1 : 0;
            next();
        } while (open > 0);
    }

    void skipToStatementEnd() {
        while (!atStatementEnd()) {
            next();
        }
    }

    <T> T nested(Supplier<T> rule) {
        if (depth >= Parser.MAX_NESTING) {
            throw new SyntaxError(Diagnostic.error(
                            "limit", "SQL is nested deeper than the limit of " + Parser.MAX_NESTING + " levels")
                    .at(span(peek())));
        }
        depth++;
        try {
            return rule.get();
        } finally {
            depth--;
        }
    }

    SyntaxError expected(String what) {
        Token found = peek();
        if (found.kind() == Token.Kind.INVALID) {
            return new SyntaxError(Diagnostic.error("syntax", found.value()).at(span(found)));
        }
        boolean ended = found.kind() == Token.Kind.END;
        Span place = span(ended && at > 0 ? tokens.get(at - 1) : found);
        String seen = ended
                ? "the end of the text"
                : "`" + place.text().lines().findFirst().orElse("") + "`";
        Diagnostic problem = Diagnostic.error("syntax", "expected " + what + ", found " + seen)
                .at(place);
        // A mistyped keyword is often taken for a name or an alias, so the parser stumbles a word or two later.
        for (int back = 0; back <= Math.min(2, at); back++) {
            Token word = tokens.get(at - back);
            if (word.kind() == Token.Kind.WORD
                    && !Keywords.COMMON.contains(word.value())
                    && NearMiss.of(word.value(), Keywords.COMMON).isPresent()) {
                return new SyntaxError(problem.at(span(word)).suggest(word.value(), Keywords.COMMON));
            }
        }
        return new SyntaxError(problem);
    }
}
