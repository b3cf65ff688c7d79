/** Prints scripts for each date and each row of values, as a stream. */
package dev.varve.template.render;
