package dev.varve.fuse.days;

import dev.varve.bind.constant.Constants;
import dev.varve.bind.constant.Value;
import dev.varve.source.Dialect;
import dev.varve.source.SourceFile;
import dev.varve.source.Span;
import dev.varve.syntax.parse.Parser;
import dev.varve.syntax.print.Printer;
import dev.varve.syntax.tree.Children;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Rewriter;
import dev.varve.syntax.tree.Statement;
import dev.varve.template.RunDate;
import dev.varve.template.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A script and the ascending dates for which it is to run. */
public record Runs(Script script, List<RunDate> dates) {
    public Dialect dialect() {
        return script.dialect();
    }

    public RunDate first() {
        return dates.get(0);
    }

    public RunDate last() {
        return dates.get(dates.size() - 1);
    }

    /** Whether the text of a name, literal or parameter changes with the date. */
    public boolean isDated(String text) {
        return text.contains("${") && script.dateKeys().stream().anyMatch(key -> text.contains("${" + key + "}"));
    }

    public List<String> fill(String text) {
        return dates.stream().map(date -> script.fill(text, date)).toList();
    }

    /** The expression as one date's run has it. */
    public Expr fill(Expr expr, RunDate date) {
        return new Rewriter() {
            @Override
            public Expr expr(Expr node) {
                if (node instanceof Expr.Literal literal && isDated(literal.value())) {
                    return new Expr.Literal(Span.NONE, literal.kind(), script.fill(literal.value(), date));
                }
                return node instanceof Expr.Parameter parameter
                        ? Parser.expression(new SourceFile("SQL", script.fill(parameter.text(), date)), dialect())
                        : Children.map(node, this);
            }
        }.expr(expr);
    }

    /** The statement as one date's run has it. */
    public Statement fill(Statement statement, RunDate date) {
        return Parser.statement(script.fill(Printer.faithful(dialect()).print(statement), date), dialect());
    }

    public Optional<Value> evaluate(Expr expr, RunDate date) {
        return Constants.evaluate(expr, dialect(), text -> script.fill(text, date));
    }

    /** The expression's value on each date, if all can be worked out and none is NULL. */
    public Optional<List<Value>> evaluate(Expr expr) {
        List<Value> values = new ArrayList<>();
        for (RunDate date : dates) {
            Optional<Value> value = evaluate(expr, date).filter(known -> !(known instanceof Value.Null));
            if (value.isEmpty()) {
                return Optional.empty();
            }
            values.add(value.get());
        }
        return Optional.of(values);
    }
}
