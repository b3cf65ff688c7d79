/** Files, places in them, and what Varve has to say about those places. */
package dev.varve.source;
