package dev.varve.syntax.tree;

import dev.varve.source.Span;
import java.util.List;
import java.util.Optional;

/** One entry of a select list. Only a generator has more than one alias. */
public record SelectItem(Span span, Expr expr, List<Name> aliases) implements Node {
    public static SelectItem of(Expr expr) {
        return new SelectItem(Span.NONE, expr, List.of());
    }

    public static SelectItem of(Expr expr, String alias) {
        return new SelectItem(Span.NONE, expr, List.of(Name.of(alias)));
    }

    public SelectItem withExpr(Expr other) {
        return other == expr ? this : new SelectItem(span.rewritten(), other, aliases);
    }

    /** The name that the user gave this column, by an alias or by selecting a plain column. */
    public Optional<Name> name() {
        if (!aliases.isEmpty()) {
            return Optional.of(aliases.get(0));
        }
        if (expr instanceof Expr.Member member) {
            return Optional.of(member.name());
        }
        return expr instanceof Expr.Column column ? Optional.of(column.last()) : Optional.empty();
    }
}
