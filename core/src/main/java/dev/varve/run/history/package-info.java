/** Loads, verifies and rolls back history tables on a warehouse, and runs unpivots. */
package dev.varve.run.history;
