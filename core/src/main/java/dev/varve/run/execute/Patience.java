package dev.varve.run.execute;

import dev.varve.engine.EngineException;
import dev.varve.engine.EngineException.Fault;
import dev.varve.run.RunListener;
import dev.varve.run.task.Cancellation;
import dev.varve.source.Diagnostic;
import java.time.Duration;
import java.util.function.Supplier;

/** When a run waits and tries again, and for how long. */
public record Patience(Duration pause, Cancellation cancellation, RunListener listener) {
    private static final int RETRIES = 5;

    /** Repeats work after a fault that changed nothing, waiting twice as long each time. */
    public <T> T retrying(Supplier<T> work) {
        for (int retry = 0; ; retry++) {
            try {
                return work.get();
            } catch (EngineException e) {
                if (retry == RETRIES || (e.fault() != Fault.PASSING && e.fault() != Fault.SESSION_LOST)) {
                    throw e;
                }
                Duration wait = pause.multipliedBy(1L << retry);
                listener.note(Diagnostic.warning(
                        "retry",
                        "trying again in " + wait.toSeconds() + " s: "
                                + e.diagnostics().get(0).message()));
                cancellation.sleep(wait);
            }
        }
    }
}
