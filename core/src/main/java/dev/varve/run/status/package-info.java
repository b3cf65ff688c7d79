/** Past runs, and which dates each table has. */
package dev.varve.run.status;
