package dev.varve.check;

import dev.varve.source.Diagnostic;
import dev.varve.source.SourceFile;
import dev.varve.source.Span;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A comment {@code varve: ignore CODE, CODE} silences those codes on its line or, standing alone, on the next. */
final class Silence {
    private static final Pattern COMMENT =
            Pattern.compile("(?i)(?:--|#|/\\*)\\h*varve:\\h*ignore\\h+([\\w-]+(?:\\h*,\\h*[\\w-]+)*+)");

    private record Silenced(int line, String code) {}

    private final Map<SourceFile, Set<Silenced>> byFile = new HashMap<>();

    boolean covers(Diagnostic finding) {
        Span place = finding.span().original();
        return byFile.computeIfAbsent(place.file(), Silence::read).contains(new Silenced(place.line(), finding.code()));
    }

    private static Set<Silenced> read(SourceFile file) {
        Set<Silenced> silenced = new HashSet<>();
        COMMENT.matcher(file.text()).results().forEach(comment -> {
            int line = file.lineOf(comment.start());
            boolean alone =
                    file.span(file.startOfLine(line), comment.start()).text().isBlank();
            for (String code : comment.group(1).toLowerCase(Locale.ROOT).split("\\h*,\\h*")) {
                silenced.add(new Silenced(line, code));
                if (alone) {
                    silenced.add(new Silenced(line + 1, code));
                }
            }
        });
        return silenced;
    }
}
