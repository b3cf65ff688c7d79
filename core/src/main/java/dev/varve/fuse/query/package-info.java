/**
 * One rule for each operator. Each turns a query of one date into a query of all dates with a last column for the date,
 * such that the rows of any date are exactly what that date's run gives.
 */
package dev.varve.fuse.query;
