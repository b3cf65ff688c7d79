package dev.varve.template.shell;

/** How a command ended, and what it printed. */
record Outcome(Truth success, Text output, Flow flow) {
    static final Outcome DONE = of(Truth.TRUE);

    enum Flow {
        NEXT,
        CONTINUE,
        BREAK,
        RETURN,
        EXIT
    }

    static Outcome of(Truth success) {
        return new Outcome(success, Text.EMPTY, Flow.NEXT);
    }

    static Outcome printing(Text output) {
        return new Outcome(output.isKnown() ? Truth.TRUE : Truth.UNKNOWN, output, Flow.NEXT);
    }

    Outcome then(Outcome next) {
        return new Outcome(next.success, output.plus(next.output), next.flow);
    }

    Outcome with(Flow other) {
        return new Outcome(success, output, other);
    }
}
