/** Translates Hive, Spark and MaxCompute SQL into DuckDB SQL that gives the source engine's values. */
package dev.varve.engine.duckdb.lower;
