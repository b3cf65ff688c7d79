package dev.varve.run.history;

import dev.varve.history.Feed;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** A history table kept the slow and obvious way: one day after another, one key at a time. */
final class Model {
    record Key(int id, @Nullable String region) {}

    /** {@code note} is carried but not tracked. */
    record Event(Key key, @Nullable String tier, @Nullable Integer score, String note, int seq, boolean deleted) {
        boolean hasValuesOf(Event other) {
            return Objects.equals(tier, other.tier) && Objects.equals(score, other.score);
        }
    }

    record Version(Event values, LocalDate start, @Nullable LocalDate until) {}

    private Model() {}

    static List<Version> history(SortedMap<LocalDate, List<Event>> days, Feed feed) {
        List<Version> versions = new ArrayList<>();
        Map<Key, Version> open = new HashMap<>();
        days.forEach((day, events) -> {
            Map<Key, Event> latest = new HashMap<>();
            events.stream().sorted(Comparator.comparing(Event::seq)).forEach(event -> latest.put(event.key(), event));
            for (Version version : List.copyOf(open.values())) {
                Event now = latest.get(version.values().key());
                if (now == null ? feed == Feed.SNAPSHOT : now.deleted() || !now.hasValuesOf(version.values())) {
                    versions.add(new Version(version.values(), version.start(), day));
                    open.remove(version.values().key());
                }
            }
            latest.values().stream()
                    .filter(event -> !event.deleted())
                    .forEach(event -> open.putIfAbsent(event.key(), new Version(event, day, null)));
        });
        versions.addAll(open.values());
        return versions;
    }
}
