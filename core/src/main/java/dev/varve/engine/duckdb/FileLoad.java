package dev.varve.engine.duckdb;

import dev.varve.bind.TableSchema;
import dev.varve.syntax.tree.PartitionValue;
import dev.varve.syntax.tree.TableRef;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A CSV or Parquet file to put into a table.
 *
 * @param partition partition columns, each with the value for all rows or with none if the file has that column
 */
public record FileLoad(Path file, TableRef table, List<PartitionValue> partition, boolean overwrite, Csv csv) {
    /**
     * How a CSV file is written.
     *
     * @param delimiter by default, the one that the header uses
     * @param nullText what stands for NULL when it is not quoted
     * @param skip the number of lines above the header; by default, the header is looked for
     */
    public record Csv(Charset encoding, Optional<String> delimiter, String nullText, Optional<Integer> skip) {}

    /**
     * What was loaded.
     *
     * @param unfilled the table's columns that the file lacks, which are NULL in the new rows
     * @param titleLines how many lines above the header were taken for a title
     */
    public record Result(TableSchema table, boolean created, long rows, List<String> unfilled, int titleLines) {}

    /** Loads all of the file or none of it. */
    public Result into(EmbeddedWarehouse warehouse) {
        return new Loader(warehouse, this).run();
    }
}
