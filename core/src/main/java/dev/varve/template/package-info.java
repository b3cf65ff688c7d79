/** Date ranges, parameters and scripts: from the files as users keep them to the SQL of one date. */
package dev.varve.template;
