/** Rewrites that keep a statement's meaning on every date and leave the rules fewer shapes to know. */
package dev.varve.fuse.prepare;
