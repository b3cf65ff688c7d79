/** Lineage written out: as sqllineage's text, JSON, CSV, Mermaid, DOT and OpenLineage. */
package dev.varve.report.export;
