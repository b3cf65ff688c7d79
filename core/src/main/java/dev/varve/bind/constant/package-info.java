/** The values of expressions that read no column, as each engine computes them. */
package dev.varve.bind.constant;
