/** Catalogs read from files: JSON, DDL, and the scripts' own CREATE statements. */
package dev.varve.bind.schema;
