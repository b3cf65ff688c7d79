package dev.varve.template;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Finds the {@code varve.toml} that applies to a script: the nearest one, in its folder or above. */
public final class FolderSettings {
    private final Settings reading;
    private final Map<Path, Optional<SettingsFile>> byFolder = new HashMap<>();

    /** The settings say in which encoding, and from where, files may be read. */
    public FolderSettings(Settings reading) {
        this.reading = reading;
    }

    Settings of(Path script) {
        return fileFor(script).map(file -> file.settingsOf(absolute(script))).orElse(Settings.DEFAULT);
    }

    /** The file that applies to a script or a folder. */
    public Optional<SettingsFile> fileFor(Path path) {
        Path start = absolute(path);
        Path parent = start.getParent();
        return nearest(parent == null || Files.isDirectory(start) ? start : parent);
    }

    private Optional<SettingsFile> nearest(Path folder) {
        Optional<SettingsFile> found = byFolder.get(folder);
        if (found == null) {
            Path file = folder.resolve("varve.toml");
            found = Files.isRegularFile(file) && reading.mayRead(file)
                    ? Optional.of(SettingsFile.read(file, reading.encoding()))
                    : Optional.ofNullable(folder.getParent()).flatMap(this::nearest);
            byFolder.put(folder, found);
        }
        return found;
    }

    private static Path absolute(Path path) {
        return path.toAbsolutePath().normalize();
    }
}
