/** The embedded warehouse: Hive's tables and partitions in an ordinary DuckDB file. */
package dev.varve.engine.duckdb;
