package dev.varve.engine.duckdb.lower;

import static dev.varve.syntax.tree.DataType.Scalar.STRING;

import dev.varve.syntax.tree.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A translated expression. Its SQL needs no parentheses around it, and has in DuckDB the type that stands for {@code
 * type}.
 *
 * @param constant the content, if it is a string or number literal
 */
public record Value(String sql, DataType type, @Nullable String constant) {
    public Value(String sql, DataType type) {
        this(sql, type, null);
    }

    public static Value text(String content) {
        return new Value(DuckSql.string(content), STRING, content);
    }

    static List<String> sqlOf(List<Value> values) {
        List<String> texts = new ArrayList<>(values.size());
        for (Value value : values) {
            texts.add(value.sql);
        }
        return texts;
    }

    static String join(List<Value> values) {
        return String.join(", ", sqlOf(values));
    }
}
