package dev.varve;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Test cases kept as text beside a test class: {@code === name} starts a case, and {@code == name} a section of it. */
public final class Cases {
    public record Case(String name, Map<String, String> sections) {
        /** Empty if there is no such section. */
        public String section(String section) {
            return sections.getOrDefault(section, "");
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private Cases() {}

    public static String text(Class<?> test, String resource) {
        try (InputStream in = Objects.requireNonNull(test.getResourceAsStream(resource), resource)) {
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Stream<Case> read(Class<?> test, String resource) {
        return Stream.of(text(test, resource).split("(?m)^=== "))
                .skip(1)
                .map(text -> parse(text.substring(0, text.indexOf('\n')), text));
    }

    /** Text before the first section is a comment. */
    public static Case parse(String name, String text) {
        Map<String, String> sections = new LinkedHashMap<>();
        Stream.of(("\n" + text).split("(?m)^== "))
                .skip(1)
                .map(section -> (section + "\n").split("\n", 2))
                .forEach(section -> sections.put(section[0].strip(), section[1].strip()));
        return new Case(name, sections);
    }
}
