package dev.varve.report.page;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page gets mailed, so what looks like a password is starred out. The length stays, and with it every offset. */
final class Redaction {
    private static final String NAME =
            "(?:password|passwd|pwd|secret|token|credentials?|access[._-]?(?:key|id))[\\w.-]{0,40}";
    private static final String QUOTED = "'[^'\\n]*'|\"[^\"\\n]*\"";
    /** Each has the secret as its first group. */
    private static final List<Pattern> SHAPES = Stream.of(
                    // password = 'x', "secret": "x", OPTIONS (password 'x'), IDENTIFIED BY 'x'
                    "(?:" + NAME + "(?:['\"`]?[ \\t]*[=:：][ \\t]*|['\"`]?[ \\t]+)|identified by +)(" + QUOTED + ")",
                    // set fs.s3a.secret.key=x
                    "\\bset +[\\w.:-]{0,80}?" + NAME + " *= *([^\\s;]+)",
                    // jdbc:...?password=x, --password x, and comments such as "password: x"
                    "(?:[?&;]" + NAME + "=|--" + NAME + "[ =]+|(?:--|#)[^\\n]{0,200}?(?:" + NAME
                            + "|密码) *[=:：] *)([^\\s&;'\"]+)",
                    // DB_PASSWORD=x, in a shell script
                    "(?m)^[ \\t]*(?:export +)?\\w{0,40}?" + NAME + "=([^\\s'\"]+)",
                    // mysql -px
                    "\\bmysql\\b[^\\n]{0,200}? -p(\\S+)",
                    // oss://id:secret@host
                    "://[^\\s/:@'\"]+:([^\\s@'\"]+)@")
            .map(shape -> Pattern.compile(shape, Pattern.CASE_INSENSITIVE))
            .toList();

    private Redaction() {}

    static String masked(String text) {
        char[] characters = text.toCharArray();
        for (Pattern shape : SHAPES) {
            shape.matcher(text).results().forEach(found -> {
                int quotes = found.group(1).matches(QUOTED) ? 1 : 0;
                Arrays.fill(characters, found.start(1) + quotes, found.end(1) - quotes, '*');
            });
        }
        return new String(characters);
    }
}
