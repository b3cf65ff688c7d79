package dev.varve.plan;

import dev.varve.bind.Catalog;
import dev.varve.bind.TableName;
import dev.varve.bind.TableSchema;
import dev.varve.source.DeepStack;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Spreads the work for a folder's scripts over the processors. */
final class SideBySide {
    private SideBySide() {}

    /** The results in the items' order. Of several failures, the first item's is thrown. */
    static <T, R> List<R> map(List<T> items, Function<T, R> work) {
        ExecutorService threads =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors(), DeepStack::thread);
        try {
            List<CompletableFuture<R>> results = items.stream()
                    .map(item -> CompletableFuture.supplyAsync(() -> work.apply(item), threads))
                    .toList();
            // No thread may still be using the warehouse when a failure reaches the caller.
            CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new))
                    .exceptionally(failure -> null)
                    .join();
            return results.stream().map(DeepStack::await).toList();
        } finally {
            threads.shutdown();
        }
    }

    /** The catalog, asked by one thread at a time and once for each table. */
    static Catalog shared(Catalog catalog) {
        Map<TableName, Optional<TableSchema>> known = new ConcurrentHashMap<>();
        return new Catalog() {
            @Override
            public Optional<TableSchema> table(TableName name) {
                return known.computeIfAbsent(name, this::lookUp);
            }

            private synchronized Optional<TableSchema> lookUp(TableName name) {
                return catalog.table(name);
            }

            @Override
            public synchronized Collection<TableName> tables() {
                return catalog.tables();
            }
        };
    }
}
