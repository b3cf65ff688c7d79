package dev.varve.template.scheduler;

import dev.varve.template.RunDate;
import dev.varve.template.Step;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;

/** When the scheduler would have started a script: every {@code step}, at {@code timeOfDay}. */
public record Schedule(Step step, LocalTime timeOfDay) {
    /** Where the data interval starts: Airflow's logical date. */
    LocalDateTime start(RunDate date) {
        return date.time().plus(Duration.ofSeconds(timeOfDay.toSecondOfDay()));
    }

    /** A day's data is processed on the day after. */
    public LocalDateTime runTime(RunDate date) {
        return start(date).plusDays(1);
    }
}
