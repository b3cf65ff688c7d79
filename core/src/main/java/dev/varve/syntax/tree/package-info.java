/** The immutable, SQL-shaped tree, and the means to walk, rewrite and build it. */
package dev.varve.syntax.tree;
