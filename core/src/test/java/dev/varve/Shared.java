package dev.varve;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Recorded cases that live beside the project, in {@code ../shared}. A test that needs them skips without them. */
public final class Shared {
    /** Tests run in their module's folder. */
    private static final Path ROOT = Path.of("../../shared").toAbsolutePath().normalize();

    private Shared() {}

    public static Path path(String relative) {
        assumeTrue(Files.isDirectory(ROOT), "skipped: no shared folder beside the project");
        return ROOT.resolve(relative);
    }
}
