package dev.varve.bind;

import dev.varve.syntax.tree.DataType;
import dev.varve.syntax.tree.Expr;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The function table. A name that is not here is taken for a user's own function, of which nothing is assumed. */
public final class Functions {
    private static final Map<String, Builtin> BUILTINS = new HashMap<>();
    private static final Map<String, DataType> RETURNS = new HashMap<>();

    static {
        define(
                Builtin.Kind.AGGREGATE,
                Builtin.Volatility.STABLE,
                DataType.Scalar.BIGINT,
                "count count_if approx_count_distinct");
        define(
                Builtin.Kind.AGGREGATE,
                Builtin.Volatility.STABLE,
                DataType.Scalar.UNKNOWN,
                "sum avg min max collect_list collect_set first last any_value max_by min_by percentile percentile_approx stddev stddev_pop stddev_samp variance var_pop var_samp");
        define(Builtin.Kind.WINDOW, Builtin.Volatility.STABLE, DataType.Scalar.INT, "row_number rank dense_rank ntile");
        define(
                Builtin.Kind.WINDOW,
                Builtin.Volatility.STABLE,
                DataType.Scalar.UNKNOWN,
                "lag lead first_value last_value percent_rank cume_dist");
        define(
                Builtin.Kind.GENERATOR,
                Builtin.Volatility.STABLE,
                DataType.Scalar.UNKNOWN,
                "explode explode_outer posexplode posexplode_outer inline stack json_tuple parse_url_tuple");
        define(
                Builtin.Kind.SCALAR,
                Builtin.Volatility.CLOCK,
                DataType.Scalar.UNKNOWN,
                "current_date current_timestamp now getdate");
        define(Builtin.Kind.SCALAR, Builtin.Volatility.RANDOM, DataType.Scalar.UNKNOWN, "rand random uuid");
        define(
                Builtin.Kind.SCALAR,
                Builtin.Volatility.UNPREDICTABLE,
                DataType.Scalar.UNKNOWN,
                "reflect java_method monotonically_increasing_id spark_partition_id input_file_name");
        define(
                Builtin.Kind.SCALAR,
                Builtin.Volatility.STABLE,
                DataType.Scalar.STRING,
                "concat concat_ws substr substring date_format from_unixtime regexp_replace replace lower upper trim");
        define(
                Builtin.Kind.SCALAR,
                Builtin.Volatility.STABLE,
                DataType.Scalar.INT,
                "datediff length size year month day");
        define(Builtin.Kind.SCALAR, Builtin.Volatility.STABLE, DataType.Scalar.DATE, "to_date date date_add date_sub");
        define(
                Builtin.Kind.SCALAR,
                Builtin.Volatility.STABLE,
                DataType.Scalar.UNKNOWN,
                "if nvl coalesce map array split round unix_timestamp greatest least");
    }

    private Functions() {}

    private static void define(Builtin.Kind kind, Builtin.Volatility volatility, DataType returns, String names) {
        for (String name : names.split(" ")) {
            BUILTINS.put(name, new Builtin(name, kind, volatility));
            RETURNS.put(name, returns);
        }
    }

    /** It takes the call, since {@code unix_timestamp()} reads the clock only without arguments. */
    public static Optional<Builtin> lookup(Expr.Call call) {
        boolean clock = call.name().equals("unix_timestamp") && call.arguments().isEmpty();
        return Optional.ofNullable(BUILTINS.get(clock ? "now" : call.name()));
    }

    public static boolean isAggregate(Expr.Call call) {
        return is(call, Builtin.Kind.AGGREGATE);
    }

    public static boolean isGenerator(Expr.Call call) {
        return is(call, Builtin.Kind.GENERATOR);
    }

    private static boolean is(Expr.Call call, Builtin.Kind kind) {
        return lookup(call).filter(builtin -> builtin.kind() == kind).isPresent();
    }

    static DataType typeOf(Expr.Call call, Binding binding) {
        return RETURNS.getOrDefault(call.name(), DataType.Scalar.UNKNOWN);
    }

    static List<DataType> lambdaParameters(Expr.Call call, Binding binding) {
        return binding.typeOf(call.arguments().get(0)) instanceof DataType.ArrayOf array
                ? List.of(array.element())
                : List.of();
    }
}
