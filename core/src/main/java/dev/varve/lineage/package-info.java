/** Which tables and columns feed which, across statements and scripts. Start at {@link dev.varve.lineage.Lineage}. */
package dev.varve.lineage;
