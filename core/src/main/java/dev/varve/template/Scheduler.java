package dev.varve.template;

import java.util.Locale;

/** Whose rules apply where schedulers read the same text differently. */
public enum Scheduler {
    DATAWORKS,
    DOLPHINSCHEDULER,
    AIRFLOW;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
