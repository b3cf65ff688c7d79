package dev.varve.template;

/** Text that depends on the business date. It never holds a quote or a backslash, so it needs no escaping. */
@FunctionalInterface
public interface DateValue {
    String on(RunDate date);
}
