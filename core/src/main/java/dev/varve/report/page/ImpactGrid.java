package dev.varve.report.page;

import dev.varve.plan.Impact;
import dev.varve.template.DateRange;
import dev.varve.template.RunDate;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;

/** Lays reruns out on one run of dates, from the first that was changed or is rerun to the last. */
final class ImpactGrid {
    private ImpactGrid() {}

    static PageData.Reruns of(Impact impact, List<String> changed, DateRange range, ScriptTexts texts) {
        TreeSet<RunDate> dates = new TreeSet<>(range.dates());
        impact.reruns().forEach(rerun -> dates.addAll(rerun.dates()));
        dates.addAll(range.between(dates.first(), dates.last()).dates());
        return new PageData.Reruns(
                String.join(", ", changed),
                iso(range.dates()),
                iso(dates),
                impact.reruns().stream()
                        .map(rerun -> new PageData.Reruns.Rerun(
                                texts.position(rerun.script()),
                                iso(rerun.dates()),
                                texts.message(rerun.reason()),
                                rerun.exact()))
                        .toList(),
                impact.notes().stream().map(texts::finding).toList());
    }

    private static List<String> iso(Collection<RunDate> dates) {
        return dates.stream().map(RunDate::toString).toList();
    }
}
