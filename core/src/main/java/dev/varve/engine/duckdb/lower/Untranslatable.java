package dev.varve.engine.duckdb.lower;

import dev.varve.source.Diagnostic;
import dev.varve.source.Span;
import dev.varve.source.VarveException;

/** The refusal of what has no exact translation. */
public final class Untranslatable {
    private Untranslatable() {}

    public static Diagnostic diagnostic(String what, Span place) {
        return Diagnostic.error("untranslatable", what + " cannot run on the embedded warehouse")
                .at(place);
    }

    public static VarveException of(String what, Span place) {
        return new VarveException(diagnostic(what, place));
    }
}
