package dev.varve.source;

/** The call itself is wrong, whatever the files and tables hold: an impossible date, options that conflict. */
public final class UsageException extends VarveException {
    public UsageException(Diagnostic diagnostic) {
        super(diagnostic);
    }
}
