package dev.varve.bind;

import dev.varve.source.Dialect;
import dev.varve.syntax.tree.Expr;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Hive's way to select all columns but some: {@code `(dt|hr)?+.+`}. */
public final class ColumnPatterns {
    private ColumnPatterns() {}

    public static Optional<Pattern> of(Expr.Column column, Dialect dialect) {
        String text = column.last().text();
        if (!dialect.isHiveFamily() || !column.last().quoted() || !(text.contains(".+") || text.contains(".*"))) {
            return Optional.empty();
        }
        try {
            return Optional.of(Pattern.compile(text, Pattern.CASE_INSENSITIVE));
        } catch (PatternSyntaxException plainName) {
            return Optional.empty();
        }
    }
}
