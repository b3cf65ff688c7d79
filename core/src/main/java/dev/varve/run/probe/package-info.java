/** Questions that a run asks of the data. */
package dev.varve.run.probe;
