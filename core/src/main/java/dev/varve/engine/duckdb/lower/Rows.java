package dev.varve.engine.duckdb.lower;

import dev.varve.bind.Field;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A member of a FROM clause, and how to refer to each of its columns. */
public record Rows(String from, List<Value> columns) {
    /** Names the columns after the fields where it can, since DuckDB's own messages quote them. */
    static Rows of(String source, String alias, List<Field> fields) {
        Set<String> names = new LinkedHashSet<>();
        List<Value> columns = new ArrayList<>();
        for (Field field : fields) {
            String name = field.name();
            while (name.isEmpty() || !names.add(name)) {
                name += "_" + columns.size();
            }
            columns.add(new Value(alias + "." + DuckSql.name(name), field.type()));
        }
        return new Rows(source + " AS " + alias + "(" + DuckSql.names(names) + ")", columns);
    }

    public String select(List<Value> values) {
        return "SELECT " + Value.join(values) + " FROM " + from;
    }
}
