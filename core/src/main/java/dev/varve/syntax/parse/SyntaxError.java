package dev.varve.syntax.parse;

import dev.varve.source.Diagnostic;

/** Unwinds the parser to the start of the statement. */
final class SyntaxError extends RuntimeException {
    private final transient Diagnostic diagnostic;

    SyntaxError(Diagnostic diagnostic) {
        super(diagnostic.message(), null, false, false);
        this.diagnostic = diagnostic;
    }

    Diagnostic diagnostic() {
        return diagnostic;
    }
}
