package dev.varve.report.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.lineage.Lineage;
import dev.varve.source.Diagnostic;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** The forms in which a lineage can be written. */
public enum LineageFormat {
    TEXT,
    JSON,
    CSV,
    MERMAID,
    DOT,
    OPENLINEAGE;

    /** Writes UTF-8 and leaves the stream open. It answers with notes on anything that it left out. */
    public List<Diagnostic> write(Lineage lineage, Detail detail, OutputStream out) {
        try {
            Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 15);
            List<Diagnostic> notes = List.of();
            switch (this) {
                case TEXT -> notes = new LineageText(text).write(lineage, detail);
                case JSON -> LineageJson.write(lineage, out);
                case CSV -> LineageCsv.write(lineage, detail, text);
                case MERMAID -> text.write(Drawing.of(lineage, detail).mermaid());
                case DOT -> text.write(Drawing.of(lineage, detail).dot());
                case OPENLINEAGE -> OpenLineageEvents.write(lineage, Instant.now(), text);
            }
            text.flush();
            return notes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
