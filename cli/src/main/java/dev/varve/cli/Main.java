package dev.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.source.DeepStack;
import dev.varve.source.UsageException;
import dev.varve.source.VarveException;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code varve} command: picks a subcommand and turns its outcome into an exit code. */
@Command(
        name = "varve",
        description = "Renders, checks, traces and backfills daily warehouse SQL.",
        mixinStandardHelpOptions = true,
        version = Main.VERSION)
public final class Main {
    static final String VERSION = "varve 0.1.0";

    private Main() {}

    public static void main(String[] arguments) {
        PrintStream out = new PrintStream(
                new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16), false, UTF_8);
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        System.exit(run(new Terminal(System.in, out, err, System.getenv()), arguments));
    }

    static int run(Terminal terminal, String... arguments) {
        CommandLine line = new CommandLine(new Main());
        // Reflecting on a command is a good part of start-up, so only the one that was called is built.
        Map<String, Function<Terminal, Callable<Integer>>> commands = Commands.all();
        boolean named = arguments.length > 0 && commands.containsKey(arguments[0]);
        commands.forEach((name, command) -> {
            if (!named || name.equals(arguments[0])) {
                line.addSubcommand(name, command.apply(terminal));
            }
        });
        line.setOut(new PrintWriter(terminal.out(), true, UTF_8))
                .setErr(new PrintWriter(terminal.err(), true, UTF_8))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, terminal));
        int code = DeepStack.call(() -> line.execute(arguments));
        terminal.out().flush();
        return code;
    }

    private static int report(Exception failure, Terminal terminal) throws Exception {
        if (!(failure instanceof VarveException)) {
            throw failure;
        }
        terminal.out().flush();
        terminal.err().println(failure.getMessage());
        return failure instanceof UsageException ? 2 : 1;
    }
}
