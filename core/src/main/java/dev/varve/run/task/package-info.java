/** The pieces of a plan as they are run: what each touches, and how far each has got. */
package dev.varve.run.task;
