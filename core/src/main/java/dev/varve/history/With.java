package dev.varve.history;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Named queries, each of which may read those before it. They stay on one level, since Hive cannot nest them. */
record With(List<String> parts) {
    static final With NOTHING = new With(List.of());

    With and(String name, String query) {
        return and(new With(List.of(name + " as " + SqlText.subquery(query))));
    }

    With and(With more) {
        return new With(
                Stream.concat(parts.stream(), more.parts.stream()).distinct().toList());
    }

    String then(String query) {
        String body = query.strip();
        return parts.isEmpty() ? body : parts.stream().collect(Collectors.joining(",\n", "with ", "\n")) + body;
    }
}
