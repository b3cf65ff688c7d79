package dev.varve.run.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.source.Dialect;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** What must hold of every history table on every engine. Each law starts from an empty table, unless it says otherwise. */
final class Laws {
    private Laws() {}

    static void rangeEqualsTheModelAndTwiceEqualsOnce(Scenario scenario) {
        List<LocalDate> days = scenario.days();
        scenario.load(days);
        scenario.assertHolds(days, "after one pass");
        scenario.assertVerifies();
        assertThat(scenario.load(days.subList(1, 3)).changes()).isEmpty();
        scenario.assertHolds(days, "after loading two days again");
    }

    static void dayByDayEqualsTheModel(Scenario scenario) {
        arrive(scenario, scenario.days());
    }

    static void anyArrivalOrderGivesOneResult(Scenario scenario) {
        List<LocalDate> days = new ArrayList<>(scenario.days());
        Collections.shuffle(days, scenario.random);
        arrive(scenario, days);
    }

    private static void arrive(Scenario scenario, List<LocalDate> order) {
        for (int i = 1; i <= order.size(); i++) {
            scenario.load(order.subList(i - 1, i));
            scenario.assertHolds(order.subList(0, i), "after " + order.subList(0, i));
        }
    }

    /** Starts from a table that holds every day. */
    static void correctedDayIsReplayed(Scenario scenario) {
        List<LocalDate> days = scenario.days();
        scenario.correct(days.get(1));
        assertThat(scenario.load(days.subList(1, 2)).replayed()).isEqualTo(days.subList(2, days.size()));
        scenario.assertHolds(days, "after a correction");
    }

    /** Starts from a table that holds every day. */
    static void rollbackAndReplayRestoreTheTable(Scenario scenario) {
        List<LocalDate> days = scenario.days();
        int kept = 1 + scenario.random.nextInt(days.size() - 1);
        scenario.history().rollback(HistoryRequest.of("hist"), days.get(kept - 1), Set.of());
        scenario.assertHolds(days.subList(0, kept), "after a rollback");
        scenario.load(days.subList(kept, days.size()));
        scenario.assertHolds(days, "after a replay");
    }

    /** Each day once, in order, and then the second and the last again. */
    static void printedScriptCanBeRerun(Scenario scenario, Dialect dialect) {
        List<LocalDate> days = scenario.days();
        String script = scenario.script(dialect);
        days.forEach(day -> scenario.run(scenario.filledIn(script, day)));
        scenario.assertHolds(days, "after the script");
        for (LocalDate day : List.of(days.get(1), days.get(days.size() - 1))) {
            scenario.run(scenario.filledIn(script, day));
            scenario.assertHolds(days, "after the script ran " + day + " again");
        }
    }
}
