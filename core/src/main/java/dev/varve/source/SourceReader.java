package dev.varve.source;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads users' text files, and words the ways in which that fails. */
public final class SourceReader {
    public static final int MAX_MEGABYTES = 16;

    private SourceReader() {}

    public static SourceFile read(Path path, Charset encoding) {
        try {
            if (Files.size(path) > MAX_MEGABYTES << 20) {
                throw new VarveException(Diagnostic.error(
                        "limit", path + " is larger than the limit of " + MAX_MEGABYTES + " MB for one file"));
            }
            String text = Files.readString(path, encoding);
            return new SourceFile(path.toString(), text.startsWith("\uFEFF") ? text.substring(1) : text);
        } catch (IOException e) {
            throw failure(path, encoding, e);
        }
    }

    public static VarveException failure(Path path, Charset encoding, IOException cause) {
        if (cause instanceof CharacterCodingException) {
            return new VarveException(
                    Diagnostic.error("encoding", path + " is not " + encoding + " text")
                            .help("name its encoding, for example --encoding GBK"),
                    cause);
        }
        String why = cause instanceof NoSuchFileException
                ? "no such file"
                : cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        return new VarveException(Diagnostic.error("file", "cannot read " + path + ": " + why), cause);
    }
}
