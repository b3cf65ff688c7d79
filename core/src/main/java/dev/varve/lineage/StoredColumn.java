package dev.varve.lineage;

import dev.varve.bind.TableName;

/** A table's column by name, in lower case. The name {@link Column#ALL} stands for every column of the table. */
public record StoredColumn(TableName table, String name) {
    @Override
    public String toString() {
        return table + "." + name;
    }
}
