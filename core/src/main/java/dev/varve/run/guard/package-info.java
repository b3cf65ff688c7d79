/** Reasons to refuse a run before it writes, one to a file. */
package dev.varve.run.guard;
