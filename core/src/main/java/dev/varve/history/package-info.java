/** The SQL that keeps history (SCD type 2) tables and turns wide tables long. It touches no engine. */
package dev.varve.history;
