/** Warehouses behind a JDBC URL. {@link dev.varve.engine.server.Servers} is the way in. */
package dev.varve.engine.server;
