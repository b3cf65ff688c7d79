/** What the rules are told about scripts and statements. */
package dev.varve.check.facts;
