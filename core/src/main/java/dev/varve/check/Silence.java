package dev.varve.check;

import dev.varve.source.Diagnostic;
import dev.varve.source.Span;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A comment {@code varve: ignore CODE, CODE} silences those codes on its line or, standing alone, on the next. */
final class Silence {
    private static final Pattern COMMENT =
            Pattern.compile("(?i)(?:--|#|/\\*)\\s*varve:\\s*ignore\\s+([\\w-]+(?:\\s*,\\s*[\\w-]+)*)");

    private Silence() {}

    static boolean covers(Diagnostic finding) {
        Span place = finding.span().original();
        if (!place.isKnown()) {
            return false;
        }
        Matcher beside = COMMENT.matcher(place.file().line(place.line()));
        if (beside.find() && names(beside, finding)) {
            return true;
        }
        Matcher above = COMMENT.matcher(
                place.line() > 1 ? place.file().line(place.line() - 1).strip() : "");
        return above.lookingAt() && names(above, finding);
    }

    private static boolean names(Matcher comment, Diagnostic finding) {
        return Stream.of(comment.group(1).split("\\s*,\\s*")).anyMatch(finding.code()::equalsIgnoreCase);
    }
}
