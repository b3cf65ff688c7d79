package dev.varve.template;

import dev.varve.source.Diagnostic;
import dev.varve.source.SourceFile;
import dev.varve.source.SourceReader;
import dev.varve.source.VarveException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Loads the scripts at the paths that a user names. */
public final class Scripts {
    private Scripts() {}

    /** The scripts that could be read, and why the others could not. */
    public record Loaded(List<Script> scripts, List<Diagnostic> unreadable) {
        public Loaded {
            scripts = List.copyOf(scripts);
            unreadable = List.copyOf(unreadable);
        }
    }

    /** Files in the order given; a folder stands for its scripts, sorted by path. Fails if any cannot be read. */
    public static List<Script> load(List<Path> paths, Settings settings) {
        Loaded loaded = loadReadable(paths, settings);
        if (!loaded.unreadable().isEmpty()) {
            throw new VarveException(loaded.unreadable());
        }
        return loaded.scripts();
    }

    /** As {@link #load}, but a file that cannot be read does not stop the rest. A path that is not there still does. */
    public static Loaded loadReadable(List<Path> paths, Settings settings) {
        List<Script> scripts = new ArrayList<>();
        List<Diagnostic> unreadable = new ArrayList<>();
        for (Path path : ScriptFiles.find(paths, unreadable::add)) {
            try {
                SourceFile source = SourceReader.read(path, settings.encoding());
                boolean inFolder =
                        paths.stream().noneMatch(named -> named.normalize().equals(path));
                scripts.add(new Script(source, settings, Symbolic.of(source, settings), inFolder));
            } catch (VarveException e) {
                unreadable.addAll(e.diagnostics());
            }
        }
        return new Loaded(scripts, unreadable);
    }
}
