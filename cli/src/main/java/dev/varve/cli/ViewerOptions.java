package dev.varve.cli;

import picocli.CommandLine.Option;

/** sqllineage's options for the address of its page. */
final class ViewerOptions {
    @Option(
            names = {"-H", "--host"},
            paramLabel = "HOST",
            description = "For -g: the address to listen on. Default: localhost.")
    private String host = "localhost";

    @Option(names = "--port", paramLabel = "PORT", description = "For -g: the port, also as -p PORT. Default: 5000.")
    private int port = 5000;

    /** In sqllineage {@code -p} is the port, so a bare number there is no parameter. */
    void takePort(ScriptOptions scripts) {
        port = scripts.removeBareNumber().orElse(port);
    }

    String host() {
        return host;
    }

    int port() {
        return port;
    }
}
