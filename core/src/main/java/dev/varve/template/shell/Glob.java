package dev.varve.template.shell;

import java.util.regex.Pattern;

/** The patterns of {@code case} and {@code ${x%pattern}}. */
final class Glob {
    private Glob() {}

    static Pattern compile(String glob) {
        StringBuilder regex = new StringBuilder();
        int at = 0;
        while (at < glob.length()) {
            char c = glob.charAt(at);
            int close = c == '[' ? glob.indexOf(']', at + 2) : -1;
            if (close > 0) {
                regex.append(glob.substring(at, close + 1).replace("[!", "[^"));
            } else {
                regex.append(c == '*' ? ".*" : c == '?' ? "." : Pattern.quote(String.valueOf(c)));
            }
            at = Math.max(at, close) + 1;
        }
        return Pattern.compile(regex.toString(), Pattern.DOTALL);
    }

    /** The operators {@code #}, {@code ##}, {@code %} and {@code %%}: one mark cuts least, two cut most. */
    static String trim(String value, String operator, String glob) {
        Pattern pattern = compile(glob);
        boolean front = operator.startsWith("#");
        for (int i = 0; i <= value.length(); i++) {
            int cut = operator.length() == 1 ? i : value.length() - i;
            int border = front ? cut : value.length() - cut;
            if (pattern.matcher(front ? value.substring(0, border) : value.substring(border))
                    .matches()) {
                return front ? value.substring(border) : value.substring(0, border);
            }
        }
        return value;
    }
}
