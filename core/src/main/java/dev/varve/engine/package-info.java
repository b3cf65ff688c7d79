/** The engines: what each can do, and how a statement in a script's dialect is run on it. */
package dev.varve.engine;
