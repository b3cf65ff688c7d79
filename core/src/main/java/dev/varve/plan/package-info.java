/** Scripts and dates to ordered steps. Planning reads the catalog and nothing else, and changes nothing. */
package dev.varve.plan;
