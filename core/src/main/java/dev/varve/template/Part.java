package dev.varve.template;

import java.util.Optional;

/** A piece of a parameter's value. */
public sealed interface Part {
    /** SQL that the script itself supplied, as in a SET. It is pasted as it is, as the engine would. */
    record Sql(String text) implements Part {}

    /** Text that came from outside the script, and is escaped where it lands inside quotes. */
    record Constant(String text) implements Part {}

    /** Changes from run to run: with the date, or with the row being rendered. */
    record Key(String name) implements Part {
        private static final String NAMESPACE = "varve:";

        /** The key as text that resolves to it again, whatever the script has since done with the name. */
        public String reference() {
            return "${" + NAMESPACE + name + "}";
        }

        static Optional<Key> referredTo(String body) {
            return body.startsWith(NAMESPACE)
                    ? Optional.of(new Key(body.substring(NAMESPACE.length())))
                    : Optional.empty();
        }
    }
}
