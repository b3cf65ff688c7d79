package dev.varve.fuse.query;

import dev.varve.fuse.days.Fusing;
import dev.varve.fuse.days.Spine;
import dev.varve.source.SourceFile;
import dev.varve.source.Span;
import dev.varve.syntax.parse.Parser;
import dev.varve.syntax.print.Printer;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Name;
import dev.varve.syntax.tree.Query;
import dev.varve.syntax.tree.Relation;
import dev.varve.syntax.tree.SelectItem;
import dev.varve.syntax.tree.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Subqueries that put a date on the rows of one table. */
final class NamedByDate {
    private NamedByDate() {}

    /** {@code orders_${dt}} becomes a union of each date's table, tagged with the dates that read it. */
    static Query tagged(Relation.Table table, Fusing fusing) {
        Map<String, List<Expr>> datesByName = new LinkedHashMap<>();
        List<String> names =
                fusing.runs().fill(Printer.canonical(fusing.dialect()).print(table.name()));
        for (int i = 0; i < names.size(); i++) {
            datesByName
                    .computeIfAbsent(names.get(i), name -> new ArrayList<>())
                    .add(Sql.string(fusing.spine().labels().get(i)));
        }
        Name alias = Name.of("t");
        return Sql.unionAll(datesByName.entrySet().stream()
                .<Query>map(entry -> {
                    Relation rows = Sql.table(
                            Parser.tableName(new SourceFile("SQL", entry.getKey()), fusing.dialect()), alias.text());
                    if (entry.getValue().size() == 1) {
                        return Query.Select.of(
                                List.of(
                                        all(alias),
                                        SelectItem.of(entry.getValue().get(0), Spine.DATE)),
                                rows);
                    }
                    return repeated(rows, alias, fusing)
                            .withWhere(new Expr.InList(Span.NONE, Sql.column(Spine.DATE), false, entry.getValue()));
                })
                .toList());
    }

    /** Every row on every date. */
    static Query.Select repeated(Relation rows, Name alias, Fusing fusing) {
        String days = fusing.freshName("days");
        return Query.Select.of(
                        List.of(all(alias), SelectItem.of(Sql.column(days, Spine.DATE))),
                        Sql.join(rows, Relation.Join.Kind.CROSS, fusing.spine().relation(days), null))
                .withHints(fusing.smallSideHint(List.of(days)));
    }

    private static SelectItem all(Name alias) {
        return SelectItem.of(new Expr.Star(Span.NONE, List.of(alias), List.of()));
    }
}
