package dev.varve.check.rules;

import dev.varve.check.facts.Project;
import dev.varve.check.facts.ScriptFacts;
import dev.varve.check.facts.StatementFacts;
import dev.varve.source.Diagnostic;
import java.util.stream.Stream;

/** A mistake that shows within one statement. */
interface StatementCheck extends Check {
    Stream<Diagnostic> inspect(StatementFacts statement, Project project);

    @Override
    default Stream<Diagnostic> inspect(ScriptFacts script, Project project) {
        return script.statements().stream().flatMap(statement -> inspect(statement, project));
    }
}
