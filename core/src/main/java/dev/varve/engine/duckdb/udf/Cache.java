package dev.varve.engine.duckdb.udf;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Compiled patterns by their text. It starts afresh when full, since patterns may come from a column. */
final class Cache<T> {
    private static final int CAPACITY = 1000;

    private final Map<String, T> compiled = new ConcurrentHashMap<>();
    private final Function<String, T> compiler;

    Cache(Function<String, T> compiler) {
        this.compiler = compiler;
    }

    T get(String text) {
        if (compiled.size() > CAPACITY) {
            compiled.clear();
        }
        return compiled.computeIfAbsent(text, compiler);
    }
}
