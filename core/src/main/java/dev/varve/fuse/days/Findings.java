package dev.varve.fuse.days;

import dev.varve.bind.TableName;
import java.util.LinkedHashSet;
import java.util.Set;

/** What the rules have to tell the planner and the user about a whole script. */
public record Findings(Set<String> strategies, Set<TableName> multiplied) {
    public Findings() {
        this(new LinkedHashSet<>(), new LinkedHashSet<>());
    }
}
