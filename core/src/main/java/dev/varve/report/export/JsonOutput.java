package dev.varve.report.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.varve.source.Diagnostic;
import dev.varve.source.Span;
import java.io.IOException;
import java.io.OutputStream;

/** What all of Varve's JSON has in common: its layout, and the fields of a problem. */
public final class JsonOutput {
    private JsonOutput() {}

    /** An indenting generator. Closing it leaves the stream open. */
    public static JsonGenerator open(OutputStream out) throws IOException {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("")
                .withObjectEmptySeparator("");
        DefaultIndenter lines = new DefaultIndenter("  ", "\n");
        return factory()
                .createGenerator(out)
                .setPrettyPrinter(new DefaultPrettyPrinter(separators)
                        .withObjectIndenter(lines)
                        .withArrayIndenter(lines));
    }

    static JsonFactory factory() {
        return JsonFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
                .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                .build();
    }

    public static void problem(JsonGenerator json, Diagnostic problem) throws IOException {
        Span at = problem.span().original();
        json.writeStartObject();
        json.writeStringField("code", problem.code());
        json.writeStringField("severity", problem.severity().toString());
        if (at.isKnown()) {
            json.writeStringField("file", at.file().name());
            json.writeNumberField("line", at.line());
            json.writeNumberField("column", at.column());
        } else {
            json.writeNullField("file");
            json.writeNullField("line");
            json.writeNullField("column");
        }
        json.writeStringField("message", problem.message());
        json.writeArrayFieldStart("help");
        for (String advice : problem.help()) {
            json.writeString(advice);
        }
        json.writeEndArray();
        json.writeEndObject();
    }
}
