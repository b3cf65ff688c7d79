package dev.varve.template.shell;

import dev.varve.source.Diagnostic;
import dev.varve.source.Span;
import dev.varve.template.Parameters;
import dev.varve.template.Part;
import dev.varve.template.scheduler.Offsets;
import dev.varve.template.shell.Word.Segment;
import dev.varve.template.shell.Word.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands words as the shell does. Names that the script never sets are looked up among the parameters. */
final class Expansion {
    private static final Pattern BLANKS = Pattern.compile("[ \\t\\n]+");
    private static final Pattern NAME = Pattern.compile("(?<![\\w#])[A-Za-z_]\\w*");

    private final Parameters parameters;
    private final Survey survey;
    private final BiFunction<Command, Scope, Text> substitute;

    Expansion(Parameters parameters, Survey survey, BiFunction<Command, Scope, Text> substitute) {
        this.parameters = parameters;
        this.survey = survey;
        this.substitute = substitute;
    }

    /** A word as one value, as in an assignment. */
    Text text(Word word, Scope scope) {
        List<Text> pieces = new ArrayList<>();
        for (Segment segment : word.segments()) {
            pieces.add(Text.join(values(segment, scope), " ", scope.span(word)));
        }
        return Text.join(pieces, "", scope.span(word));
    }

    /** Words as a command's arguments: what was expanded outside quotes is split at blanks. */
    List<Text> fields(List<Word> words, Scope scope) {
        Fields fields = new Fields();
        for (Word word : words) {
            for (Segment segment : word.segments()) {
                List<Text> values = values(segment, scope);
                for (int i = 0; i < values.size(); i++) {
                    if (i > 0) {
                        fields.end();
                    }
                    fields.add(values.get(i), segment.quoted() || segment instanceof Word.Literal);
                }
            }
            fields.end();
        }
        return fields.all;
    }

    /** The value that the user gave a name, or that it has as a date or a scheduler's expression. */
    Optional<Text> given(String name, Span at) {
        return parameters.lookUp(name).map(parts -> text(parts, at));
    }

    /** The value of {@code $((expression))}. */
    Text arithmetic(Text expression, Scope scope, Span at) {
        List<String> names = NAME.matcher(expression.sample())
                .results()
                .map(found -> found.group())
                .toList();
        List<Text> inputs = new ArrayList<>(List.of(expression));
        names.forEach(name -> inputs.add(Text.join(lookUp(name, scope, at), "", at)));
        return Text.apply(inputs, at, values -> {
            String numbers = NAME.matcher(values.get(0))
                    .replaceAll(
                            name -> Matcher.quoteReplacement("(0" + values.get(1 + names.indexOf(name.group())) + ")"));
            return String.valueOf(Offsets.evaluate(numbers.replace("10#", "")));
        });
    }

    private List<Text> values(Segment segment, Scope scope) {
        Span at = scope.span(segment.start(), segment.end());
        if (segment instanceof Word.Literal literal) {
            return List.of(Text.of(literal.text(), at));
        }
        if (segment instanceof Word.Output output) {
            return List.of(substitute.apply(output.command(), scope).withoutFinalLineBreaks());
        }
        if (segment instanceof Word.Arithmetic sum) {
            return List.of(scheduled(sum.written(), at)
                    .orElseGet(() -> arithmetic(text(sum.expression(), scope), scope, at)));
        }
        if (segment instanceof Word.Template template) {
            return List.of(scheduled(template.written(), at).orElseGet(() -> Text.of(template.written(), at)));
        }
        return variable((Variable) segment, scope, at);
    }

    private List<Text> variable(Variable variable, Scope scope, Span at) {
        String operator = variable.operator();
        if (!operator.isEmpty() && !scope.variables.containsKey(variable.name())) {
            // `${yyyymmdd-1}` and `${system.biz.date}` are replaced by a scheduler before the shell starts.
            String body = variable.written().substring(2, variable.written().length() - 1);
            Optional<Text> scheduled = body.startsWith("hive") ? Optional.empty() : given(body, at);
            if (scheduled.isPresent()) {
                return List.of(scheduled.get());
            }
            if (body.matches("(hivevar|hiveconf):.*")) {
                Diagnostic eaten = Diagnostic.error(
                                "unknown-parameter", "the shell turns `" + variable.written() + "` into nothing")
                        .help("to pass it on to the engine, write \\" + variable.written());
                return List.of(Text.of(new Text.Unknown(body, eaten, false, at)));
            }
        }
        List<Text> elements = lookUp(variable.name(), scope, at);
        boolean list = variable.name().equals("@") || variable.name().equals("*");
        if (operator.isEmpty()) {
            return list || elements.isEmpty() ? elements : List.of(named(elements.get(0), variable.name(), at));
        }
        List<Text> operands =
                variable.operands().stream().map(word -> text(word, scope)).toList();
        if (operator.equals("length[") || (operator.equals("length") && list)) {
            return List.of(Text.of(String.valueOf(elements.size()), at));
        }
        if (operator.equals("[")) {
            return element(elements, operands.get(0), scope, at);
        }
        return List.of(operate(variable, elements.isEmpty() ? Text.EMPTY : elements.get(0), operands, scope, at));
    }

    private List<Text> element(List<Text> elements, Text index, Scope scope, Span at) {
        if (index.sample().matches("[@*]")) {
            return elements;
        }
        return List.of(arithmetic(index, scope, at)
                .constant()
                .filter(number -> !number.isEmpty())
                .map(Long::parseLong)
                .map(n -> n >= 0 && n < elements.size() ? elements.get(n.intValue()) : Text.EMPTY)
                .orElseGet(() -> Text.unknown("an array's index", at)));
    }

    private Text operate(Variable variable, Text value, List<Text> operands, Scope scope, Span at) {
        String operator = variable.operator();
        boolean absent = value.isUnset()
                || (operator.startsWith(":")
                        ? value.sample().isEmpty()
                        : lookUp(variable.name(), scope, at).isEmpty());
        return switch (operator) {
            case ":-", "-" -> absent ? operands.get(0) : value;
            case ":+", "+" -> absent ? Text.EMPTY : operands.get(0);
            case ":?", "?" -> value;
            case ":=", "=" -> {
                scope.variables.put(variable.name(), List.of(absent ? operands.get(0) : value));
                yield absent ? operands.get(0) : value;
            }
            case "length" ->
                value.map(at, text -> String.valueOf(text.length())).settled(at);
            case "^^" -> value.map(at, text -> text.toUpperCase(Locale.ROOT));
            case ",," -> value.map(at, text -> text.toLowerCase(Locale.ROOT));
            case "#", "##", "%", "%%" ->
                Text.cut(List.of(value, operands.get(0)), at, in -> Glob.trim(in.get(0), operator, in.get(1)));
            case "/", "//" ->
                value.replace(
                        Glob.compile(operands.get(0).sample()),
                        operands.size() > 1 ? operands.get(1) : Text.EMPTY,
                        operator.equals("//"),
                        at);
            case ":" -> {
                List<Text> inputs = new ArrayList<>(List.of(value));
                operands.forEach(operand ->
                        inputs.add(operand.sample().isEmpty() ? Text.of("0", at) : arithmetic(operand, scope, at)));
                yield Text.cut(inputs, at, Expansion::substring);
            }
            default ->
                Text.of(new Text.Unknown(
                        variable.written(),
                        parameters.unknown(variable.written().replaceAll("^\\$\\{|}$", "")),
                        false,
                        at));
        };
    }

    private static String substring(List<String> inputs) {
        String text = inputs.get(0);
        int offset = Integer.parseInt(inputs.get(1));
        int start = offset < 0 ? text.length() + offset : offset;
        int length = inputs.size() > 2 ? Integer.parseInt(inputs.get(2)) : text.length();
        int end = length < 0 ? text.length() + length : Math.min(text.length(), start + length);
        return start < 0 || start >= end ? "" : text.substring(start, end);
    }

    private List<Text> lookUp(String name, Scope scope, Span at) {
        List<Text> set = scope.variables.get(name);
        if (set != null) {
            return set;
        }
        return switch (name) {
            case "@", "*" -> scope.arguments;
            case "#" -> List.of(Text.of(String.valueOf(scope.arguments.size()), at));
            case "0", "BASH_SOURCE" -> List.of(Text.of(scope.file.name(), at));
            case "?" ->
                List.of(
                        scope.lastStatus == Truth.UNKNOWN
                                ? Text.unknown("a command's exit status", at)
                                : Text.of(scope.lastStatus == Truth.TRUE ? "0" : "1", at));
            default -> {
                int position = name.matches("\\d{1,3}") ? Integer.parseInt(name) : 0;
                if (position > 0) {
                    yield List.of(
                            position <= scope.arguments.size() ? scope.arguments.get(position - 1) : unset(name, at));
                }
                // A variable that the script sets elsewhere is empty until then; any other comes from outside.
                yield given(name, at)
                        .map(List::of)
                        .orElseGet(() -> survey.assigns(name) ? List.of() : List.of(unset(name, at)));
            }
        };
    }

    Text unset(String name, Span at) {
        Diagnostic unknown = name.matches("\\d+")
                ? Diagnostic.error("unknown-parameter", "the script's argument $" + name + " has no value")
                        .help("give one with -p " + name + "=VALUE")
                : parameters.unknown(name);
        return Text.of(new Text.Unknown(name, unknown, true, at));
    }

    /** A date takes the name of the variable that holds it, and like an unknown is reported where it is used. */
    private static Text named(Text value, String name, Span at) {
        if (value.chunks().size() == 1 && value.chunks().get(0) instanceof Text.Dated dated) {
            String key = name.matches("\\d+") ? dated.name() : name;
            return Text.of(new Text.Dated(
                    dated.value(), key, dated.key().filter(own -> own.name().equals(key)), dated.fromClock(), at));
        }
        if (value.chunks().size() == 1 && value.chunks().get(0) instanceof Text.Unknown unknown) {
            boolean anonymous = unknown.name().equals("unknown");
            Diagnostic why =
                    anonymous ? unknown.why().help("give its value with -p " + name + "=VALUE") : unknown.why();
            return Text.of(new Text.Unknown(anonymous ? name : unknown.name(), why, unknown.unset(), at));
        }
        return value;
    }

    private Optional<Text> scheduled(String written, Span at) {
        return parameters.scheduled(written).map(parts -> text(parts, at));
    }

    private Text text(List<Part> parts, Span at) {
        Text text = Text.EMPTY;
        for (Part part : parts) {
            if (part instanceof Part.Constant constant) {
                text = text.plus(Text.of(constant.text(), at));
            } else if (part instanceof Part.Key key) {
                text = text.plus(Text.of(Optional.ofNullable(parameters.values().get(key.name()))
                        .<Text.Chunk>map(value -> new Text.Dated(value, key.name(), Optional.of(key), false, at))
                        .orElseGet(() -> new Text.Row(key, at))));
            }
        }
        return text;
    }

    private static final class Fields {
        final List<Text> all = new ArrayList<>();
        private final List<Text.Chunk> current = new ArrayList<>();
        private boolean open;

        void add(Text value, boolean whole) {
            open |= whole;
            for (Text.Chunk chunk : value.chunks()) {
                if (whole || !(chunk instanceof Text.Plain plain)) {
                    current.add(chunk);
                    continue;
                }
                int done = 0;
                for (Matcher blank = BLANKS.matcher(plain.text()); blank.find(); done = blank.end()) {
                    current.addAll(Text.slice(plain, done, blank.start()).chunks());
                    end();
                }
                current.addAll(Text.slice(plain, done, plain.text().length()).chunks());
            }
        }

        void end() {
            Text field = new Text(List.copyOf(current));
            if (open || !current.isEmpty()) {
                all.add(field);
            }
            current.clear();
            open = false;
        }
    }
}
