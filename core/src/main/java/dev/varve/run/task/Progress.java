package dev.varve.run.task;

import dev.varve.bind.TableName;
import dev.varve.template.RunDate;
import dev.varve.template.Script;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Which statements of which scripts have taken effect, date by date. It is the same whether they ran fused or not. */
public final class Progress {
    private final Map<Script, Map<RunDate, Set<Integer>>> landed = new HashMap<>();
    private final Map<Script, Set<String>> filled = new HashMap<>();
    private final Set<Script> setBack = new HashSet<>();

    public synchronized void add(Task task, List<Integer> statements) {
        Map<RunDate, Set<Integer>> byDate = landed.computeIfAbsent(task.script(), script -> new HashMap<>());
        task.dates()
                .forEach(date ->
                        byDate.computeIfAbsent(date, key -> new TreeSet<>()).addAll(statements));
    }

    /** Notes that what has landed includes rows in the table, for a later attempt to look for. */
    public synchronized void noteRowsIn(Task task, TableName table) {
        filled.computeIfAbsent(task.script(), script -> new TreeSet<>()).add(table.toString());
    }

    public synchronized String tablesWithRows(Task task) {
        return String.join(",", filled.getOrDefault(task.script(), Set.of()));
    }

    public synchronized void forget(Task task) {
        Map<RunDate, Set<Integer>> byDate = landed.getOrDefault(task.script(), Map.of());
        for (RunDate date : task.dates()) {
            if (byDate.containsKey(date) && byDate.get(date).removeAll(work(task))) {
                setBack.add(task.script());
            }
        }
    }

    /** Those of the task's statements that have taken effect for the date. */
    public synchronized List<Integer> landed(Task task, RunDate date) {
        Set<Integer> all = landed.getOrDefault(task.script(), Map.of()).get(date);
        return all == null
                ? List.of()
                : work(task).stream().filter(all::contains).toList();
    }

    /** Whether some date of the script that had taken effect is to be run again. */
    public synchronized boolean wasSetBack(Task task) {
        return setBack.contains(task.script());
    }

    public synchronized boolean isDone(Task task, RunDate date) {
        Set<Integer> all = landed.getOrDefault(task.script(), Map.of()).get(date);
        return all != null && all.containsAll(work(task));
    }

    /** SET and USE belong to several steps of a script, and say nothing of how far any has got. */
    private static List<Integer> work(Task task) {
        return task.step().statements().stream()
                .filter(position -> !task.statement(position).configuresSession())
                .toList();
    }
}
