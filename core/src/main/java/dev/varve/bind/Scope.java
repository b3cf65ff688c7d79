package dev.varve.bind;

import dev.varve.syntax.tree.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The names that an expression can see.
 *
 * @param fields what {@code *} stands for; USING merges and reorders the sources' fields
 * @param merged the USING columns, which hide the sources' own when unqualified
 * @param aliases the select list's results by name, where the clause may use them
 */
record Scope(
        @Nullable Scope outer,
        List<Source> sources,
        List<Field> fields,
        List<Field> merged,
        Map<String, Field> aliases,
        Rank rank) {

    /** When a name means an alias rather than a column of the FROM clause. */
    enum Rank {
        ALWAYS,
        /** Unless a schema or a subquery lists such a column. */
        UNLESS_LISTED,
        /** Only if there cannot be such a column. */
        LAST
    }

    static Scope empty(@Nullable Scope outer) {
        return of(outer, List.of(), List.of(), List.of());
    }

    static Scope of(@Nullable Scope outer, List<Source> sources, List<Field> fields, List<Field> merged) {
        return new Scope(outer, sources, fields, merged, Map.of(), Rank.LAST);
    }

    Scope plus(Scope right) {
        return of(outer, concat(sources, right.sources), concat(fields, right.fields), concat(merged, right.merged));
    }

    Scope withAliases(Map<String, Field> results, Rank newRank) {
        return new Scope(outer, sources, fields, merged, results, newRank);
    }

    Resolution resolve(List<Name> parts) {
        int depth = 0;
        for (Scope scope = this; scope != null; scope = scope.outer, depth++) {
            Optional<Resolution> found = scope.local(parts, depth);
            if (found.isPresent()) {
                return found.get();
            }
        }
        return new Resolution.Unknown(sources);
    }

    /** The fields that {@code *} or {@code qualifier.*} stands for. */
    List<Field> star(List<Name> qualifier) {
        if (qualifier.isEmpty()) {
            return fields;
        }
        List<Field> found = List.of();
        for (Source source : called(qualifier)) {
            found = concat(found, source.fields());
        }
        return found;
    }

    boolean hasWildcard() {
        for (Source source : sources) {
            if (source.hasWildcard()) {
                return true;
            }
        }
        return false;
    }

    private Optional<Resolution> local(List<Name> parts, int depth) {
        for (int length = parts.size() - 1; length > 0; length--) {
            Optional<Resolution> found =
                    among(called(parts.subList(0, length)), parts.subList(length, parts.size()), depth, true);
            if (found.isPresent()) {
                return found;
            }
        }
        String name = parts.get(0).key();
        Field alias = aliases.get(name);
        // `a.b` may be a struct's member, but a column `a` is not made up when there is a table of that name.
        boolean tableMeant = parts.size() > 1 && hasTable(parts.subList(0, parts.size() - 1));
        if (alias != null && rank == Rank.ALWAYS && !tableMeant) {
            return found(alias, parts, depth);
        }
        for (int i = merged.size() - 1; i >= 0; i--) {
            if (merged.get(i).name().equals(name)) {
                return found(merged.get(i), parts, depth);
            }
        }
        Optional<Resolution> column = among(sources, parts, depth, !tableMeant && (alias == null || rank == Rank.LAST));
        return column.isPresent() || alias == null || tableMeant ? column : found(alias, parts, depth);
    }

    private List<Source> called(List<Name> qualifier) {
        List<Source> called = new ArrayList<>(1);
        for (Source source : sources) {
            if (source.answersTo(qualifier)) {
                called.add(source);
            }
        }
        return called;
    }

    private boolean hasTable(List<Name> qualifier) {
        return !called(qualifier).isEmpty() || (outer != null && outer.hasTable(qualifier));
    }

    /** {@code assume} lets a source without a schema supply a name that no source lists. */
    private static Optional<Resolution> among(List<Source> sources, List<Name> parts, int depth, boolean assume) {
        String name = parts.get(0).key();
        List<Field> candidates = new ArrayList<>(1);
        for (Source source : sources) {
            source.addNamed(name, candidates);
        }
        boolean listed = !candidates.isEmpty();
        if (!listed && assume) {
            for (Source source : sources) {
                source.addAssumed(name, candidates);
            }
        }
        if (candidates.size() > 1) {
            return Optional.of(new Resolution.Ambiguous(List.copyOf(candidates), listed));
        }
        return candidates.isEmpty() ? Optional.empty() : found(candidates.get(0), parts, depth);
    }

    private static Optional<Resolution> found(Field field, List<Name> parts, int depth) {
        return Optional.of(
                new Resolution.Found(field, parts.size() == 1 ? List.of() : parts.subList(1, parts.size()), depth));
    }

    static <T> List<T> concat(List<T> first, List<T> second) {
        if (first.isEmpty() || second.isEmpty()) {
            return first.isEmpty() ? second : first;
        }
        List<T> both = new ArrayList<>(first.size() + second.size());
        both.addAll(first);
        both.addAll(second);
        return Collections.unmodifiableList(both);
    }
}
