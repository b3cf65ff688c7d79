package dev.varve.template.shell;

import dev.varve.source.Dialect;
import dev.varve.source.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One start of an engine's client, and the SQL that it is given.
 *
 * @param variables by qualified name, such as {@code hivevar:dt}
 * @param database where the session starts; empty for the default
 */
record EngineCall(Dialect dialect, List<Text> sql, Map<String, Text> variables, Text database, Span span) {
    private static final Map<String, Dialect> CLIENTS = Map.of(
            "hive", Dialect.HIVE,
            "beeline", Dialect.HIVE,
            "impala-shell", Dialect.HIVE,
            "spark-sql", Dialect.SPARK,
            "odpscmd", Dialect.MAXCOMPUTE,
            "mysql", Dialect.MYSQL,
            "psql", Dialect.POSTGRES);
    private static final Pattern URL = Pattern.compile("jdbc:hive2://[^/]*/(\\w*)[^?#]*(?:\\?([^#]*))?(?:#(.*))?");

    /** The dialect of a client, named by its path or by a variable such as {@code $HIVE} that the script never sets. */
    static Optional<Dialect> dialectOf(Text command) {
        String name = command.isUnset() && command.chunks().get(0) instanceof Text.Unknown variable
                ? variable.name()
                        .toLowerCase(Locale.ROOT)
                        .replaceFirst("_(bin|cmd|cli)$", "")
                        .replace('_', '-')
                : command.sample().substring(command.sample().lastIndexOf('/') + 1);
        return Optional.ofNullable(CLIENTS.get(name.replaceFirst("^spark\\d-", "spark-")));
    }

    /** @param files gives the text of a file that an option names */
    static EngineCall of(Dialect dialect, List<Text> arguments, Text input, Function<Text, Text> files, Span span) {
        List<Text> first = new ArrayList<>();
        List<Text> sql = new ArrayList<>();
        Map<String, Text> variables = new LinkedHashMap<>();
        Text database = Text.EMPTY;
        int i = 0;
        while (i < arguments.size()) {
            Text argument = arguments.get(i++);
            String word = argument.sample();
            String option = word.matches("(?s)--[\\w-]+=.*")
                    ? word.substring(0, word.indexOf('='))
                    : word.matches("(?s)-e\\W.*|-e(?i:select|use|insert|set)\\s.*") ? "-e" : word;
            Optional<Role> role = Role.of(option, dialect);
            boolean attached = !option.equals(word);
            if (role.isEmpty() || (!attached && i == arguments.size())) {
                continue;
            }
            Text value = attached ? argument.drop(option.equals("-e") ? 2 : option.length() + 1) : arguments.get(i++);
            switch (role.get()) {
                case SQL -> sql.add(value);
                case FILE -> sql.add(files.apply(value));
                case INIT_FILE -> first.add(files.apply(value));
                case VARIABLE -> define("hivevar:", value, variables);
                case SETTING -> define("hiveconf:", value, variables);
                case DATABASE -> database = value;
                case URL -> database = url(value, variables).orElse(database);
            }
        }
        first.addAll(sql.isEmpty() ? List.of(input) : sql);
        first.removeIf(
                text -> text.isKnown() && !text.isUnset() && text.sample().isBlank());
        return new EngineCall(dialect, first, variables, database, span);
    }

    private static void define(String namespace, Text assignment, Map<String, Text> variables) {
        int equals = assignment.sample().indexOf('=');
        if (equals > 0) {
            variables.put(namespace + assignment.sample().substring(0, equals), assignment.drop(equals + 1));
        }
    }

    private static Optional<Text> url(Text url, Map<String, Text> variables) {
        String sample = url.sample();
        Matcher parts = URL.matcher(sample);
        if (!parts.matches()) {
            return Optional.empty();
        }
        for (int group = 2; group <= 3; group++) {
            Matcher pair = Pattern.compile("[^;&]+")
                    .matcher(sample)
                    .region(Math.max(0, parts.start(group)), Math.max(0, parts.end(group)));
            while (pair.find()) {
                define(group == 2 ? "hiveconf:" : "hivevar:", url.between(pair.start(), pair.end()), variables);
            }
        }
        return Optional.of(url.between(parts.start(1), parts.end(1)))
                .filter(name -> !name.sample().isEmpty());
    }

    private enum Role {
        SQL,
        FILE,
        INIT_FILE,
        VARIABLE,
        SETTING,
        DATABASE,
        URL;

        static Optional<Role> of(String option, Dialect dialect) {
            if (!dialect.isHiveFamily()) {
                boolean postgres = dialect == Dialect.POSTGRES;
                return option.matches(postgres ? "-c|--command" : "-[NsB]*e|--execute")
                        ? Optional.of(SQL)
                        : Optional.of(FILE).filter(file -> postgres && option.matches("-f|--file"));
            }
            return switch (option) {
                case "-e", "-q", "--query" -> Optional.of(SQL);
                case "-f", "--query_file" -> Optional.of(FILE);
                case "-i" -> Optional.of(INIT_FILE);
                case "-d", "--define", "-define", "--hivevar", "-hivevar" -> Optional.of(VARIABLE);
                case "--hiveconf", "-hiveconf", "--conf" -> Optional.of(SETTING);
                case "--database", "-database" -> Optional.of(DATABASE);
                case "-u" -> Optional.of(URL);
                default -> Optional.empty();
            };
        }
    }
}
