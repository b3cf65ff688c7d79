package dev.varve.template.render;

import java.util.Optional;

/**
 * What is printed around the renderings.
 *
 * @param head a line before the first; may be empty
 * @param separator between renderings; without one, a line break, and a blank line too if they span lines
 * @param tail a line after the last; may be empty
 */
public record Layout(String head, Optional<String> separator, String tail) {
    boolean isPlain() {
        return head.isEmpty() && separator.isEmpty() && tail.isEmpty();
    }

    String between(Template before, Template after) {
        String lineBreak = before.lineBreak();
        if (separator.isEmpty()) {
            return before.spansLines() || after.spansLines() ? lineBreak + lineBreak : lineBreak;
        }
        // A bare `union all` would run into its neighbours, and anything would vanish into a closing comment.
        String text = separator.get();
        boolean startsWord = !text.isEmpty() && Character.isLetter(text.charAt(0));
        boolean endsWord = !text.isEmpty() && Character.isLetter(text.charAt(text.length() - 1));
        boolean commented = before.endsInComment() && !text.startsWith("\n");
        return (startsWord || commented ? lineBreak : "") + text + (endsWord ? lineBreak : "");
    }
}
