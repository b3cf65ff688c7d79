package dev.varve.template.shell;

import dev.varve.template.Parameters;

/** What the parts that read one script share. */
record Reading(Parameters parameters, Survey survey, Includes includes, Effects effects) {}
