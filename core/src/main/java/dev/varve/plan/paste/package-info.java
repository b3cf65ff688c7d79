/** A plan as one SQL script, to paste into an editor that runs it from top to bottom with no help from Varve. */
package dev.varve.plan.paste;
