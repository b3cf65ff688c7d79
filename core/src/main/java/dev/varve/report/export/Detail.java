package dev.varve.report.export;

/**
 * How much of a lineage is written.
 *
 * @param columns columns rather than tables
 * @param indirect with columns, also those that only filter, join, group or sort
 * @param verbose with tables, what each statement does
 * @param explained with columns, each step's expression and line
 */
public record Detail(boolean columns, boolean indirect, boolean verbose, boolean explained) {}
