/** Sends tasks to the warehouse, and survives its faults. */
package dev.varve.run.execute;
