/** The report: one HTML file that holds its data, styles and scripts, and the server that shows it on loopback. */
package dev.varve.report.page;
