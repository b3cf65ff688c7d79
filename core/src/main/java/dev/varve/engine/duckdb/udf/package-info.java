/** Functions that DuckDB calls back in Java, where the source engines' behaviour is that of Java's own library. */
package dev.varve.engine.duckdb.udf;
