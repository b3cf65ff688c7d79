package dev.varve.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.varve.source.Diagnostic;
import dev.varve.source.Span;
import dev.varve.template.RunDate;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prints a command's result as JSON. A record is an object of its components; maps, iterables, streams, optionals,
 * numbers and booleans are what one expects; a {@link Diagnostic} has the fields that {@code check} documents; anything
 * else, a date included, is its {@code toString()}. Only Jackson's streaming half is used: data binding would add a
 * quarter of a second to every start.
 */
final class Json {
    private record Problem(
            String code,
            Diagnostic.Severity severity,
            @Nullable String file,
            @Nullable Integer line,
            @Nullable Integer column,
            String message,
            List<String> help) {
        static Problem of(Diagnostic found) {
            Span at = found.span().original();
            boolean known = at.isKnown();
            return new Problem(
                    found.code(),
                    found.severity(),
                    known ? at.file().name() : null,
                    known ? at.line() : null,
                    known ? at.column() : null,
                    found.message(),
                    found.help());
        }
    }

    /** An array whose items are made as they are printed, so that it need not fit in memory. */
    interface Items {
        void forEach(Consumer<Object> item);
    }

    private final JsonGenerator json;

    private Json(JsonGenerator json) {
        this.json = json;
    }

    static void print(Terminal terminal, Object result) {
        print(terminal.out(), result);
    }

    static void print(OutputStream out, Object result) {
        JsonFactory factory = JsonFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
                .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                .build();
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("")
                .withObjectEmptySeparator("");
        DefaultIndenter lines = new DefaultIndenter("  ", "\n");
        try (JsonGenerator json = factory.createGenerator(out)) {
            json.setPrettyPrinter(new DefaultPrettyPrinter(separators)
                    .withObjectIndenter(lines)
                    .withArrayIndenter(lines));
            new Json(json).writeUnchecked(result);
            json.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(@Nullable Object value) throws IOException, ReflectiveOperationException {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof Optional<?> optional) {
            write(optional.orElse(null));
        } else if (value instanceof Boolean truth) {
            json.writeBoolean(truth);
        } else if (value instanceof BigDecimal decimal) {
            json.writeNumber(decimal);
        } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            json.writeNumber(number.toString());
        } else if (value instanceof Diagnostic diagnostic) {
            write(Problem.of(diagnostic));
        } else if (value instanceof Map<?, ?> map) {
            writeMap(map);
        } else if (value instanceof Stream<?> stream) {
            writeArray(stream::forEachOrdered);
        } else if (value instanceof Items items) {
            writeArray(items);
        } else if (value instanceof Iterable<?> items && !(value instanceof Path)) {
            writeArray(items::forEach);
        } else if (value instanceof Record fields && !(value instanceof RunDate)) {
            writeRecord(fields);
        } else {
            json.writeString(value.toString());
        }
    }

    private void writeArray(Items items) throws IOException {
        json.writeStartArray();
        items.forEach(this::writeUnchecked);
        json.writeEndArray();
    }

    private void writeUnchecked(@Nullable Object value) {
        try {
            write(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private void writeMap(Map<?, ?> map) throws IOException, ReflectiveOperationException {
        json.writeStartObject();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            json.writeFieldName(String.valueOf(entry.getKey()));
            write(entry.getValue());
        }
        json.writeEndObject();
    }

    private void writeRecord(Record fields) throws IOException, ReflectiveOperationException {
        json.writeStartObject();
        for (RecordComponent component : fields.getClass().getRecordComponents()) {
            json.writeFieldName(component.getName());
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            write(accessor.invoke(fields));
        }
        json.writeEndObject();
    }
}
