/** The rules, one to a file. */
package dev.varve.check.rules;
