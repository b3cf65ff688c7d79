package dev.varve.source;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Trees are walked recursively, and generated SQL nests deeper than a default thread's stack allows. */
public final class DeepStack {
    /** Address space only: pages are committed as they are touched. */
    private static final long BYTES = 512L << 20;

    private DeepStack() {}

    public static Thread thread(Runnable work) {
        return new Thread(null, work, "varve", BYTES);
    }

    /** Runs the work on a thread with a deep stack and waits for it. */
    public static <T> T call(Supplier<T> work) {
        return await(CompletableFuture.supplyAsync(work, task -> thread(task).start()));
    }

    /** The result of work on another thread, or its failure as it was thrown there. */
    public static <T> T await(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }
}
