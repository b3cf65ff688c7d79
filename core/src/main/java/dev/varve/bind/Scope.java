package dev.varve.bind;

import dev.varve.syntax.tree.Name;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that an expression can see.
 *
 * @param fields what {@code *} stands for; USING merges and reorders the sources' fields
 * @param merged the USING columns, which hide the sources' own when unqualified
 * @param aliases the select list's results, where the clause may use them
 * @param aliasesFirst whether those hide the FROM clause's columns, as in ORDER BY
 */
record Scope(
        @Nullable Scope outer,
        List<Source> sources,
        List<Field> fields,
        List<Field> merged,
        List<Field> aliases,
        boolean aliasesFirst) {
    static Scope empty(@Nullable Scope outer) {
        return new Scope(outer, List.of(), List.of(), List.of(), List.of(), false);
    }

    Scope plus(Source source) {
        return plus(new Scope(outer, List.of(source), source.fields(), List.of(), List.of(), false));
    }

    Scope plus(Scope right) {
        return new Scope(
                outer,
                concat(sources, right.sources),
                concat(fields, right.fields),
                concat(merged, right.merged),
                List.of(),
                false);
    }

    Scope withAliases(List<Field> results, boolean first) {
        return new Scope(outer, sources, fields, merged, results, first);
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

    private Optional<Resolution> local(List<Name> parts, int depth) {
        for (int length = parts.size() - 1; length > 0; length--) {
            List<Name> qualifier = parts.subList(0, length);
            List<Source> named = sources.stream()
                    .filter(source -> source.answersTo(qualifier))
                    .toList();
            Optional<Resolution> found = among(named, parts.subList(length, parts.size()), depth);
            if (found.isPresent()) {
                return found;
            }
        }
        // Before taking `a.b` for a struct in a table of unknown columns, let an outer query claim `a`.
        if (parts.size() > 1 && outer != null && outer.hasQualifier(parts.subList(0, parts.size() - 1))) {
            return Optional.empty();
        }
        String name = parts.get(0).key();
        Optional<Resolution> alias = last(aliases, parts, depth);
        if (aliasesFirst && alias.isPresent()) {
            return alias;
        }
        Optional<Resolution> using = last(merged, parts, depth);
        if (using.isPresent()) {
            return using;
        }
        boolean listed = sources.stream().anyMatch(source -> !source.named(name).isEmpty());
        return listed || alias.isEmpty() ? among(sources, parts, depth) : alias;
    }

    private boolean hasQualifier(List<Name> qualifier) {
        return sources.stream().anyMatch(source -> source.answersTo(qualifier))
                || (outer != null && outer.hasQualifier(qualifier));
    }

    private static Optional<Resolution> last(List<Field> fields, List<Name> parts, int depth) {
        String name = parts.get(0).key();
        return fields.stream()
                .filter(field -> field.name().equals(name))
                .reduce((first, second) -> second)
                .map(field -> found(field, parts, depth));
    }

    private static Optional<Resolution> among(List<Source> sources, List<Name> parts, int depth) {
        String name = parts.get(0).key();
        List<Field> listed =
                sources.stream().flatMap(source -> source.named(name).stream()).toList();
        List<Field> candidates = listed.isEmpty()
                ? sources.stream()
                        .flatMap(source -> source.assume(name).stream())
                        .toList()
                : listed;
        if (candidates.size() > 1) {
            return Optional.of(new Resolution.Ambiguous(candidates, !listed.isEmpty()));
        }
        return candidates.stream().findFirst().map(field -> found(field, parts, depth));
    }

    private static Resolution found(Field field, List<Name> parts, int depth) {
        return new Resolution.Found(field, parts.subList(1, parts.size()), depth);
    }

    static <T> List<T> concat(List<T> first, List<T> second) {
        return first.isEmpty()
                ? second
                : second.isEmpty()
                        ? first
                        : Stream.concat(first.stream(), second.stream()).toList();
    }
}
