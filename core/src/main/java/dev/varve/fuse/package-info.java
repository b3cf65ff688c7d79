/** Turns a script's runs for many dates into statements that run once. {@link dev.varve.fuse.Fuser} is the way in. */
package dev.varve.fuse;
