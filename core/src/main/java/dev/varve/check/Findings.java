package dev.varve.check;

import dev.varve.source.Diagnostic;
import java.util.Collection;
import java.util.List;

/**
 * The outcome of a check.
 *
 * @param problems by file, then by place
 * @param parametersWithoutValue names about which the rules on dates could say nothing
 */
public record Findings(int files, int statements, List<Diagnostic> problems, List<String> parametersWithoutValue) {
    public Findings {
        problems = List.copyOf(problems);
        parametersWithoutValue = List.copyOf(parametersWithoutValue);
    }

    public long count(Diagnostic.Severity severity) {
        return problems.stream()
                .filter(problem -> problem.severity() == severity)
                .count();
    }

    public Findings without(Collection<String> codes) {
        return new Findings(
                files,
                statements,
                problems.stream()
                        .filter(problem -> !codes.contains(problem.code()))
                        .toList(),
                parametersWithoutValue);
    }
}
