package dev.varve.bind;

import dev.varve.syntax.tree.DataType;
import dev.varve.syntax.tree.Expr;
import dev.varve.syntax.tree.Name;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The type of one expression, given those of its children. */
record Typing(Binding binding) implements Expr.Visitor<DataType> {
    private static final DataType BOOLEAN = DataType.Scalar.BOOLEAN;
    private static final DataType UNKNOWN = DataType.Scalar.UNKNOWN;

    @Override
    public DataType literal(Expr.Literal node) {
        return switch (node.kind()) {
            case STRING -> DataType.Scalar.STRING;
            case BOOLEAN -> BOOLEAN;
            case NULL -> DataType.Scalar.VOID;
            case NUMBER -> number(node.value().toLowerCase(Locale.ROOT));
        };
    }

    private static DataType number(String text) {
        if (text.endsWith("bd")) {
            return decimal(new BigDecimal(text.substring(0, text.length() - 2)));
        }
        return switch (text.charAt(text.length() - 1)) {
            case 'y' -> DataType.Scalar.TINYINT;
            case 's' -> DataType.Scalar.SMALLINT;
            case 'l' -> DataType.Scalar.BIGINT;
            case 'f' -> DataType.Scalar.FLOAT;
            case 'd' -> DataType.Scalar.DOUBLE;
            default ->
                text.contains("e") ? DataType.Scalar.DOUBLE : plainNumber(new BigDecimal(text), text.contains("."));
        };
    }

    private static DataType plainNumber(BigDecimal value, boolean fractional) {
        int bits = fractional ? Integer.MAX_VALUE : value.toBigInteger().bitLength();
        return bits < Integer.SIZE ? DataType.Scalar.INT : bits < Long.SIZE ? DataType.Scalar.BIGINT : decimal(value);
    }

    private static DataType decimal(BigDecimal value) {
        int scale = Math.max(0, value.scale());
        return new DataType.Decimal(Math.max(value.precision() - value.scale(), 0) + scale, scale);
    }

    @Override
    public DataType parameter(Expr.Parameter node) {
        return UNKNOWN;
    }

    @Override
    public DataType column(Expr.Column node) {
        Resolution resolution = binding.resolve(node);
        if (resolution instanceof Resolution.Variable variable) {
            return member(variable.type(), node.parts().subList(1, node.parts().size()));
        }
        return resolution instanceof Resolution.Found found
                ? member(found.field().type(), found.path())
                : UNKNOWN;
    }

    @Override
    public DataType member(Expr.Member node) {
        return member(binding.typeOf(node.base()), List.of(node.name()));
    }

    private static DataType member(DataType base, List<Name> path) {
        if (path.isEmpty()) {
            return base;
        }
        if (base instanceof DataType.ArrayOf array) {
            return new DataType.ArrayOf(member(array.element(), path));
        }
        if (!(base instanceof DataType.StructOf struct)) {
            return UNKNOWN;
        }
        return struct.members().stream()
                .filter(member -> member.name().equals(path.get(0).key()))
                .findFirst()
                .map(member -> member(member.type(), path.subList(1, path.size())))
                .orElse(UNKNOWN);
    }

    @Override
    public DataType star(Expr.Star node) {
        return UNKNOWN;
    }

    @Override
    public DataType call(Expr.Call node) {
        return Functions.typeOf(node, binding);
    }

    @Override
    public DataType keywordCall(Expr.KeywordCall node) {
        return node.name().equals("extract") || node.name().equals("position")
                ? DataType.Scalar.INT
                : DataType.Scalar.STRING;
    }

    @Override
    public DataType over(Expr.Over node) {
        return binding.typeOf(node.call());
    }

    @Override
    public DataType unary(Expr.Unary node) {
        DataType operand = binding.typeOf(node.operand());
        return node.operator() == Expr.Unary.Operator.NOT
                ? BOOLEAN
                : operand.isText() ? DataType.Scalar.DOUBLE : operand;
    }

    @Override
    public DataType binary(Expr.Binary node) {
        return node.operator().isComparison()
                ? BOOLEAN
                : Coercion.arithmetic(
                        node.operator(), binding.typeOf(node.left()), binding.typeOf(node.right()), binding.dialect());
    }

    @Override
    public DataType logical(Expr.Logical node) {
        return BOOLEAN;
    }

    @Override
    public DataType between(Expr.Between node) {
        return BOOLEAN;
    }

    @Override
    public DataType inList(Expr.InList node) {
        return BOOLEAN;
    }

    @Override
    public DataType inQuery(Expr.InQuery node) {
        return BOOLEAN;
    }

    @Override
    public DataType quantified(Expr.Quantified node) {
        return BOOLEAN;
    }

    @Override
    public DataType exists(Expr.Exists node) {
        return BOOLEAN;
    }

    @Override
    public DataType like(Expr.Like node) {
        return BOOLEAN;
    }

    @Override
    public DataType is(Expr.Is node) {
        return BOOLEAN;
    }

    @Override
    public DataType subquery(Expr.Subquery node) {
        return binding.outputs(node.query()).stream()
                .findFirst()
                .map(Field::type)
                .orElse(UNKNOWN);
    }

    @Override
    public DataType caseOf(Expr.Case node) {
        Stream<Expr> results = Stream.concat(
                node.branches().stream().map(Expr.Case.When::result), Stream.ofNullable(node.otherwise()));
        return Coercion.common(results.map(binding::typeOf).toList(), binding.dialect());
    }

    @Override
    public DataType cast(Expr.Cast node) {
        return node.type();
    }

    @Override
    public DataType interval(Expr.Interval node) {
        return DataType.Scalar.INTERVAL;
    }

    @Override
    public DataType index(Expr.Index node) {
        DataType base = binding.typeOf(node.base());
        return base instanceof DataType.ArrayOf array
                ? array.element()
                : base instanceof DataType.MapOf map ? map.value() : UNKNOWN;
    }

    @Override
    public DataType row(Expr.Row node) {
        return new DataType.StructOf(IntStream.range(0, node.items().size())
                .mapToObj(i -> new DataType.StructOf.Member(
                        "col" + (i + 1), binding.typeOf(node.items().get(i))))
                .toList());
    }

    @Override
    public DataType lambda(Expr.Lambda node) {
        return binding.typeOf(node.body());
    }

    @Override
    public DataType opaque(Expr.Opaque node) {
        return UNKNOWN;
    }
}
