/** Tree to text. {@link dev.varve.syntax.print.Printer} is the way in. */
package dev.varve.syntax.print;
