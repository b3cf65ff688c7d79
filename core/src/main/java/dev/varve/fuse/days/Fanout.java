package dev.varve.fuse.days;

import dev.varve.bind.TableName;
import java.util.Optional;
import java.util.Set;

/**
 * A table whose rows a fused statement repeats for several dates each.
 *
 * @param reach for about how many dates
 * @param keys if the rows are first grouped by date and some keys, those of the keys' columns that are this table's
 */
public record Fanout(TableName table, int reach, Optional<Set<String>> keys) {}
