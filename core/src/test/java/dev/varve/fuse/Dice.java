package dev.varve.fuse;

import java.util.Random;

/** Seeded choices. */
final class Dice {
    private final Random random;

    Dice(long seed) {
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int odds) {
        return below(odds) == 0;
    }

    String pick(String... choices) {
        return choices[below(choices.length)];
    }

    String orNull(String value) {
        return oneIn(7) ? "null" : value;
    }
}
