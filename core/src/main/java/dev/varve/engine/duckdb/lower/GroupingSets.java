package dev.varve.engine.duckdb.lower;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * ROLLUP, CUBE and GROUPING SETS as Hive and Spark run them: each row is repeated once for each set, with the keys that the
 * set lacks blanked. So no rows give no groups, as on those engines. DuckDB's own way keeps a hash table for each set and
 * DISTINCT aggregate, and takes minutes over a wide cube even of an empty table.
 *
 * @param keys each key's SQL, once, in the order of their bits from the highest
 * @param masks for each set, the bits of the keys that it lacks
 */
record GroupingSets(String alias, List<String> keys, List<Long> masks) {
    static final int MAX_KEYS = 62;

    static GroupingSets of(String alias, List<String> allKeys, List<List<String>> sets) {
        List<String> keys = List.copyOf(new LinkedHashSet<>(allKeys));
        List<Long> masks = new ArrayList<>();
        for (List<String> set : sets) {
            long mask = 0;
            for (String key : keys) {
                mask = mask << 1 | (set.contains(key) ? 0 : 1);
            }
            masks.add(mask);
        }
        return new GroupingSets(alias, keys, masks);
    }

    /** What the FROM clause gains. Sets are numbered, since one may be listed twice. */
    String relation() {
        return IntStream.range(0, masks.size())
                .mapToObj(i -> "(" + i + ", " + masks.get(i) + ")")
                .collect(Collectors.joining(", ", "(VALUES ", ") AS " + alias + "(number, mask)"));
    }

    String groupBy() {
        return Stream.concat(
                        Stream.of(alias + ".number", alias + ".mask"),
                        keys.stream().map(this::blanked))
                .collect(Collectors.joining(", "));
    }

    String blanked(String key) {
        return "(CASE WHEN " + isLacking(key) + " = 0 THEN " + key + " END)";
    }

    /** One bit for each of these keys, set where the row's set lacks it. */
    String id(List<String> some) {
        String sql = "0::BIGINT";
        for (String key : some) {
            sql = "(2 * " + sql + " + " + isLacking(key) + ")";
        }
        return sql;
    }

    private String isLacking(String key) {
        return "((" + alias + ".mask::BIGINT >> " + (keys.size() - 1 - keys.indexOf(key)) + ") & 1)";
    }
}
