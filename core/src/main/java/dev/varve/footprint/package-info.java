/** Which partitions a statement reads and writes on a date. Every answer may say too much, never too little. */
package dev.varve.footprint;
