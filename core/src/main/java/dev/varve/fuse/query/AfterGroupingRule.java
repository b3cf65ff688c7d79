package dev.varve.fuse.query;

import dev.varve.fuse.days.Fusing;
import dev.varve.fuse.days.Refusal;
import dev.varve.source.Dialect;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.SelectItem;
import dev.varve.syntax.tree.Sql;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Computes a grouped block's results from a query of its keys and aggregates for each date. A block without GROUP BY
 * gives a row even on a date with no source rows, so there the dates come from the spine and each aggregate is filled
 * with its value over nothing. HAVING and the select list see those values too.
 */
record AfterGroupingRule(Fusing fusing, Query.Select block, Aggregation parts) {
    private static final Set<String> ZERO_WHEN_EMPTY = Set.of("count", "count_if", "approx_count_distinct");
    private static final Set<String> NULL_WHEN_EMPTY = Set.of(
            "sum",
            "avg",
            "mean",
            "min",
            "max",
            "max_by",
            "min_by",
            "first",
            "last",
            "any_value",
            "median",
            "percentile",
            "percentile_approx",
            "approx_percentile",
            "stddev",
            "std",
            "stddev_pop",
            "stddev_samp",
            "variance",
            "var_pop",
            "var_samp",
            "corr",
            "covar_pop",
            "covar_samp",
            "bool_and",
            "bool_or",
            "wm_concat",
            "string_agg",
            "group_concat");

    Query fuse(Query totals, List<SelectItem> extra) {
        String alias = fusing.freshName("grouped");
        Rows.PerDay rows = Rows.PerDay.of(Sql.derived(totals, alias), Name.of(alias));
        FromRule from =
                new FromRule(fusing, Query.Select.of(List.of(), block.groupBy() == null ? null : rows.relation()));
        if (block.groupBy() == null) {
            Rows.PerDay days = from.fuse();
            rows = days.within(Sql.join(
                    days.relation(), Relation.Join.Kind.LEFT, rows.relation(), Sql.equal(rows.day(), days.day())));
        }
        DayScope scope = DayScope.forBlock(from, rows)
                .given(expr -> parts.columnOf(expr).map(name -> filled(expr, Sql.column(alias, name))));
        UnaryOperator<Expr> rewrite = expr -> scope.expr(parts.shapes().withoutAliases(expr));
        List<SelectItem> written =
                Stream.concat(block.items().stream(), extra.stream()).toList();
        List<SelectItem> items =
                SelectRule.keepNames(written, i -> rewrite.apply(written.get(i).expr()));
        items.add(SelectRule.dateItem(rows.day()));
        Expr having = block.having() == null ? null : rewrite.apply(block.having());
        Expr qualify = block.qualify() == null ? null : rewrite.apply(block.qualify());
        return new Query.Select(
                block.span().rewritten(),
                from.hints(),
                block.distinct(),
                items,
                scope.rows().relation(),
                having,
                null,
                null,
                List.of(),
                qualify);
    }

    private Expr filled(Expr original, Expr column) {
        if (block.groupBy() != null || !(original instanceof Expr.Call call) || NULL_WHEN_EMPTY.contains(call.name())) {
            return column;
        }
        if (ZERO_WHEN_EMPTY.contains(call.name())) {
            return Sql.call("coalesce", column, Sql.number(0));
        }
        // Hive's empty array() is an array of strings and converts to no other.
        boolean collects = call.name().equals("collect_list") || call.name().equals("collect_set");
        if (collects
                && (fusing.dialect() == Dialect.SPARK
                        || fusing.binding().typeOf(call.arguments().get(0)).isText())) {
            return Sql.call("coalesce", column, Sql.call("array"));
        }
        throw new Refusal(
                call.span(), "what `" + call.name() + "` gives on a date without rows cannot be written here");
    }
}
