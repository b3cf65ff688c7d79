package dev.varve.fuse.days;

import dev.varve.bind.TableName;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What the rules have to tell the planner and the user about a whole script. */
public record Findings(Set<String> strategies, Map<TableName, Integer> multiplied) {
    public Findings() {
        this(new LinkedHashSet<>(), new LinkedHashMap<>());
    }
}
