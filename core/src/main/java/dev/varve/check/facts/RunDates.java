package dev.varve.check.facts;

import dev.varve.bind.constant.Constants;
import dev.varve.bind.constant.Value;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Node;
import dev.varve.template.DateSpelling;
import dev.varve.template.RunDate;
import dev.varve.template.Script;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a script's date parameters come to on one sample date. */
public final class RunDates {
    /** In mid-month, so that the days around it share its month. */
    private static final RunDate SAMPLE = RunDate.parse("2024-05-15");

    private final Script script;
    private final boolean spellingKnown;
    private @Nullable Script compact;

    RunDates(Script script, boolean spellingKnown) {
        this.script = script;
        this.spellingKnown = spellingKnown;
    }

    Script script() {
        return script;
    }

    /** Whether the node's text changes with the business date. */
    public boolean isIn(Node node) {
        String text = node.span().text();
        return !fill(text).equals(text);
    }

    public String fill(String text) {
        return script.fill(text, SAMPLE);
    }

    /** The value of an expression that reads no column, as text. */
    public Optional<String> sample(Expr expr) {
        return Constants.evaluate(expr, script.dialect(), this::fill).map(Value::text);
    }

    /** False if the node holds a date that will be spelled as {@code --from} is, and no range was given. */
    public boolean isSpellingKnown(Node node) {
        if (spellingKnown || !isIn(node)) {
            return true;
        }
        if (compact == null) {
            compact = Script.of(script.source(), script.settings().withSpelling(DateSpelling.COMPACT));
        }
        String text = node.span().text();
        return compact.fill(text, SAMPLE).equals(fill(text));
    }
}
