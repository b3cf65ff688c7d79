package dev.varve.template;

import dev.varve.source.DerivedText;
import dev.varve.source.Diagnostic;
import dev.varve.source.SourceFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces a script's parameters by their values, or by keys where the value depends on the date. */
final class Substitution {
    private static final Set<String> DATE_NAMES =
            Set.of("bizdate", "biz_date", "dt", "ds", "do_date", "etl_date", "data_date");
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(?:hivevar:|hiveconf:)?([^}$\\s]+)}");

    private final SourceFile source;
    private final Settings settings;

    Substitution(SourceFile source, Settings settings) {
        this.source = source;
        this.settings = settings;
    }

    Symbolic run() {
        DerivedText out = new DerivedText(source);
        SqlScanner scanner = new SqlScanner(settings.dialect(), statement -> {});
        List<Slot> slots = new ArrayList<>();
        Map<String, DateValue> values = new LinkedHashMap<>();
        List<Diagnostic> problems = new ArrayList<>();
        int done = 0;
        int length = 0;
        for (Matcher found = REFERENCE.matcher(source.text()); found.find(); done = found.end()) {
            scanner.read(source.text(), done, found.start());
            length += found.start() - done;
            String name = found.group(1);
            String text = "${" + name + "}";
            String constant = settings.parameters().get(name);
            if (constant != null) {
                text = scanner.place().escape(constant, settings.dialect());
            } else if (DATE_NAMES.contains(name) || settings.dateParameters().contains(name)) {
                values.put(name, settings.spelling()::spell);
                slots.add(new Slot(length, length + text.length(), name, scanner.place()));
            } else if (!scanner.place().isComment()) {
                problems.add(Diagnostic.error("unknown-parameter", "parameter `" + name + "` has no value")
                        .at(source.span(found.start(), found.end())));
            }
            out.copy(done, found.start()).replace(found.start(), found.end(), text);
            scanner.read(text);
            length += text.length();
        }
        List<String> keys = slots.stream()
                .filter(slot -> !slot.place().isComment())
                .map(Slot::key)
                .distinct()
                .toList();
        return new Symbolic(
                out.copy(done, source.text().length()).build(), slots, values, keys, problems, Optional.empty());
    }
}
