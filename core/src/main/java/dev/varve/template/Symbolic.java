package dev.varve.template;

import dev.varve.source.Diagnostic;
import dev.varve.source.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A script's SQL with its constants substituted, and what was learnt on the way. See {@link Script}. */
record Symbolic(
        SourceFile text,
        List<Slot> slots,
        Map<String, DateValue> values,
        List<String> dateKeys,
        List<Diagnostic> problems,
        Optional<Diagnostic> refusal) {

    static Symbolic of(SourceFile source, Settings settings) {
        return new Substitution(source, settings).run();
    }
}
