/**
 * Plans for queries in which one row counts on many dates. They work out the stretch of dates of each row once, so
 * their cost grows with rows plus dates where a plain join to the spine grows with rows times dates.
 */
package dev.varve.fuse.timeline;
