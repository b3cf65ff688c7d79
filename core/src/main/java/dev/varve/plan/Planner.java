package dev.varve.plan;

import dev.varve.footprint.ScriptFootprint;
import dev.varve.source.Diagnostic;
import dev.varve.template.DateRange;
import dev.varve.template.RunDate;
import dev.varve.template.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Plans backfills for one warehouse. */
public final class Planner {
    private final Destination destination;

    public Planner(Destination destination) {
        this.destination = destination;
    }

    /** @throws dev.varve.source.VarveException if the scripts must not be run as they are */
    public Plan plan(List<Script> scripts, DateRange range, Selection selection) {
        List<PlanStep> steps = new ArrayList<>();
        for (Script script : scripts) {
            ScriptFootprint footprint =
                    ScriptFootprint.of(script.requireResolved(), destination.catalog(), destination.database());
            steps.add(new PlanStep.Daily(
                    footprint,
                    script.dates(range),
                    IntStream.range(0, footprint.statements().size()).boxed().toList(),
                    Diagnostic.note("no-fuse", "fusion is turned off"),
                    steps.isEmpty() ? List.of() : List.of(steps.size() - 1)));
        }
        return new Plan(steps, List.of(), List.of());
    }

    /** The same statements for some of the step's dates, as steps to run in order. They wait for what the step did. */
    public List<PlanStep> replan(PlanStep step, List<RunDate> dates) {
        Diagnostic reason = Diagnostic.note("no-fuse", "fusion is turned off");
        return List.of(new PlanStep.Daily(step.footprint(), dates, step.statements(), reason, step.after()));
    }
}
