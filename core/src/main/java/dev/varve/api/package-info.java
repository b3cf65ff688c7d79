/** The library's front door: {@link dev.varve.api.Varve}. */
package dev.varve.api;
