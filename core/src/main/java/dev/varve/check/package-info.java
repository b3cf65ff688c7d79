/** Finds mistakes in scripts that would give wrong data, with no database. */
package dev.varve.check;
