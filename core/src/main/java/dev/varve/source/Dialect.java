package dev.varve.source;

import java.util.Locale;

/** The SQL that a script is written in, and how that SQL spells strings and names. */
public enum Dialect {
    HIVE,
    SPARK,
    MAXCOMPUTE,
    POSTGRES,
    MYSQL,
    DUCKDB,
    /** Read, never run. */
    ORACLE,
    /** Read, never run. */
    ANSI;

    /** Partitioned tables, {@code INSERT OVERWRITE} and names that ignore case even when quoted. */
    public boolean isHiveFamily() {
        return this == HIVE || this == SPARK || this == MAXCOMPUTE;
    }

    /** Whether Varve may run scripts in it, rather than only read them. */
    public boolean isRunnable() {
        return this != ORACLE && this != ANSI;
    }

    /** Whether a backslash escapes inside a string and {@code "x"} is a string rather than a name. */
    public boolean hasCStyleStrings() {
        return isHiveFamily() || this == MYSQL;
    }

    /** The text that, between two {@code quote} characters, stands for {@code value}. */
    public String escape(String value, char quote) {
        String mark = String.valueOf(quote);
        if (!hasCStyleStrings()) {
            return value.replace(mark, mark + mark);
        }
        return value.replace("\\", "\\\\")
                .replace(mark, "\\" + mark)
                .replace("\n", "\\n")
                .replace("\r", "\\r");
    }

    public String quoteString(String value) {
        return "'" + escape(value, '\'') + "'";
    }

    public String quoteName(String name) {
        String mark = hasCStyleStrings() ? "`" : "\"";
        return mark + name.replace(mark, mark + mark) + mark;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
