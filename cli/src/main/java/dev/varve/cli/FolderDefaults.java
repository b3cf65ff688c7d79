package dev.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.template.FolderSettings;
import dev.varve.template.SettingsFile;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** The options, such as {@code --db}, that a call leaves out and {@code varve.toml} supplies. */
final class FolderDefaults {
    private FolderDefaults() {}

    /** The file is the one for the command's first path, or else for the working folder. */
    static List<String> of(ParseResult call, Terminal terminal) {
        List<String> open = new ArrayList<>();
        for (String name : SettingsFile.OPTIONS) {
            if (call.commandSpec().findOption("--" + name) != null && !call.hasMatchedOption("--" + name)) {
                open.add(name);
            }
        }
        if (open.isEmpty()) {
            return open;
        }
        Charset encoding = call.matchedOptionValue("--encoding", UTF_8);
        Optional<SettingsFile> file = new FolderSettings(encoding).fileFor(firstPath(call));
        List<String> options = new ArrayList<>();
        for (String name : open) {
            file.flatMap(found -> found.option(name)).ifPresent(value -> {
                Path folder = file.orElseThrow().folder();
                boolean server = value.startsWith("jdbc:");
                if (server) {
                    terminal.err().println("--" + name + " is the server named in " + folder.resolve("varve.toml"));
                }
                boolean isPath = !server && (name.equals("db") || name.equals("schema"));
                options.add("--" + name + "=" + (isPath ? folder.resolve(value) : value));
            });
        }
        return options;
    }

    private static Path firstPath(ParseResult call) {
        for (PositionalParamSpec argument : call.matchedPositionals()) {
            // A command's scripts are a list of paths; a single path is a data file, which may lie anywhere.
            Object value = argument.getValue();
            if (value instanceof List<?> values && !values.isEmpty() && values.get(0) instanceof Path path) {
                return path;
            }
        }
        return Path.of("");
    }
}
