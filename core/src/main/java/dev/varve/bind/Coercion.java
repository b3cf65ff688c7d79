package dev.varve.bind;

import dev.varve.source.Dialect;
import dev.varve.syntax.tree.BinaryOp;
import dev.varve.syntax.tree.DataType;
import java.util.List;

/** The types that engines convert to when values of different types meet. */
public final class Coercion {
    private static final int MAX_PRECISION = 38;

    private Coercion() {}

    /** The type of a CASE, a COALESCE or a union over these. */
    public static DataType common(List<DataType> types, Dialect dialect) {
        return types.stream().reduce(DataType.Scalar.VOID, (left, right) -> common(left, right, dialect));
    }

    private static DataType common(DataType left, DataType right, Dialect dialect) {
        if (left.equals(right) || right == DataType.Scalar.VOID) {
            return left;
        }
        if (left == DataType.Scalar.VOID) {
            return right;
        }
        if (left == DataType.Scalar.UNKNOWN || right == DataType.Scalar.UNKNOWN) {
            return DataType.Scalar.UNKNOWN;
        }
        if (left.isText() || right.isText()) {
            return dialect.hasCStyleStrings() ? DataType.Scalar.STRING : left.isText() ? right : left;
        }
        if (left.isTemporal() && right.isTemporal()) {
            return wider(left, right);
        }
        return left.isNumber() && right.isNumber() ? numeric(left, right) : DataType.Scalar.UNKNOWN;
    }

    public static DataType arithmetic(BinaryOp operator, DataType left, DataType right, Dialect dialect) {
        if (operator == BinaryOp.CONCAT) {
            return DataType.Scalar.STRING;
        }
        if (operator == BinaryOp.INTEGER_DIVIDE) {
            return DataType.Scalar.BIGINT;
        }
        if (left.isInteger() && right.isInteger() && operator != BinaryOp.DIVIDE) {
            return wider(left, right);
        }
        boolean floating = left.isFloating()
                || right.isFloating()
                || left.isText()
                || right.isText()
                || (left.isInteger() && right.isInteger());
        return floating && dialect.isHiveFamily() && !left.isTemporal() && right != DataType.Scalar.INTERVAL
                ? DataType.Scalar.DOUBLE
                : DataType.Scalar.UNKNOWN;
    }

    private static DataType numeric(DataType left, DataType right) {
        if (left.isFloating() || right.isFloating()) {
            return DataType.Scalar.DOUBLE;
        }
        if (left.isInteger() && right.isInteger()) {
            return wider(left, right);
        }
        DataType.Decimal first = decimal(left);
        DataType.Decimal second = decimal(right);
        int scale = Math.max(first.scale(), second.scale());
        int whole = Math.max(first.precision() - first.scale(), second.precision() - second.scale());
        return new DataType.Decimal(Math.min(MAX_PRECISION, whole + scale), scale);
    }

    private static DataType.Decimal decimal(DataType exact) {
        return exact instanceof DataType.Decimal decimal
                ? decimal
                : new DataType.Decimal(
                        switch ((DataType.Scalar) exact) {
                            case TINYINT -> 3;
                            case SMALLINT -> 5;
                            case INT -> 10;
                            default -> 19;
                        },
                        0);
    }

    private static DataType wider(DataType left, DataType right) {
        return ((DataType.Scalar) left).compareTo((DataType.Scalar) right) >= 0 ? left : right;
    }
}
