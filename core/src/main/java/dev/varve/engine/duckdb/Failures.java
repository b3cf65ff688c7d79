package dev.varve.engine.duckdb;

import dev.varve.engine.EngineException;
import dev.varve.source.Diagnostic;
import dev.varve.source.Span;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Words DuckDB's failures for someone who never saw the SQL that it was sent. */
final class Failures {
    private Failures() {}

    static EngineException opening(String location, SQLException cause) {
        String message = trimmed(cause);
        if (message.contains("Could not set lock")) {
            Matcher holder = Pattern.compile("\\(PID (\\d+)\\)").matcher(message);
            return new EngineException(
                    EngineException.Fault.PASSING,
                    Diagnostic.error(
                                    "locked",
                                    location + " is locked by another process"
                                            + (holder.find() ? " (PID " + holder.group(1) + ")" : ""))
                            .help(
                                    "an embedded warehouse has one writer at a time: wait for that process to end, or close it"));
        }
        String why = message.contains("not a valid DuckDB database") ? "it is not a DuckDB database" : message;
        return new EngineException(
                EngineException.Fault.REJECTED, Diagnostic.error("database", "cannot open " + location + ": " + why));
    }

    static EngineException.Fault faultOf(SQLException cause) {
        String message = String.valueOf(cause.getMessage());
        return message.contains("Out of Memory Error") || message.contains("No space left")
                ? EngineException.Fault.RESOURCE
                : EngineException.Fault.REJECTED;
    }

    static Diagnostic describe(SQLException cause, Span place) {
        String message = trimmed(cause);
        if (message.contains("Out of Memory Error")) {
            return Diagnostic.error("limit", "the statement needs more than the embedded warehouse's memory limit")
                    .at(place)
                    .help(message.lines().findFirst().orElse(""))
                    .help("raise the limit in the script: set memory_limit = 8GB");
        }
        return Diagnostic.error("engine", message).at(place);
    }

    /** Without the driver's preamble, a Java function's stack and the excerpt of generated SQL. */
    private static String trimmed(SQLException cause) {
        return String.valueOf(cause.getMessage())
                .replaceFirst("(?s)^.*?Attempting to execute an unsuccessful.*?\nError: ", "")
                .replaceFirst("(?s)^.*?Java scalar function threw[^:]*: (?:[\\w.]+(?:Exception|Error): )?", "")
                .replaceFirst("(?s)\\s*\n(LINE \\d+:|\tat ).*", "")
                .strip();
    }
}
