/** Runs a plan on a warehouse, so that it can be stopped at any moment and taken up again. */
package dev.varve.run;
