/** What outlives a run: the record of what it did, and the locks that keep other runs off its tables. */
package dev.varve.run.journal;
