/** What every rule works with: the dates, the spine that lists them in SQL, and which parts of a statement depend on them. */
package dev.varve.fuse.days;
