/** What names mean and what types expressions have. Schemas are optional: what is not known is said to be unknown. */
package dev.varve.bind;
