package dev.varve.run.task;

import dev.varve.engine.EngineException;
import dev.varve.engine.EngineException.Fault;
import dev.varve.engine.Warehouse;
import dev.varve.source.Diagnostic;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A request to stop, which any thread may make, and the sessions that it has to reach. */
public final class Cancellation {
    private final CountDownLatch requested = new CountDownLatch(1);
    private final Set<Warehouse> busy = ConcurrentHashMap.newKeySet();

    /** A statement that is just being sent can miss this, so ask again until the run has ended. */
    public void request() {
        requested.countDown();
        busy.forEach(Warehouse::cancel);
    }

    public boolean isRequested() {
        return requested.getCount() == 0;
    }

    public void check() {
        if (isRequested()) {
            throw new EngineException(Fault.CANCELLED, Diagnostic.error("cancelled", "the run was cancelled"));
        }
    }

    /** Runs work whose statements may be cancelled. Cleaning up and recording are done outside it. */
    public <T> T during(Warehouse session, Supplier<T> work) {
        busy.add(session);
        try {
            check();
            return work.get();
        } finally {
            busy.remove(session);
        }
    }

    public void sleep(Duration time) {
        try {
            if (!requested.await(time.toMillis(), TimeUnit.MILLISECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            request();
        }
        check();
    }
}
