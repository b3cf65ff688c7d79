package dev.varve.syntax.print;

import dev.varve.source.Dialect;
import dev.varve.syntax.tree.DataType;
import java.util.stream.Collectors;

/** A type's name in each dialect. */
final class TypeText {
    private TypeText() {}

    static String of(DataType type, Dialect dialect) {
        if (dialect.isHiveFamily()) {
            return type.toString();
        }
        if (type instanceof DataType.ArrayOf array) {
            return of(array.element(), dialect) + "[]";
        }
        if (type instanceof DataType.MapOf map) {
            return "map(" + of(map.key(), dialect) + ", " + of(map.value(), dialect) + ")";
        }
        if (type instanceof DataType.StructOf struct) {
            return struct.members().stream()
                    .map(member -> dialect.quoteName(member.name()) + " " + of(member.type(), dialect))
                    .collect(Collectors.joining(", ", "struct(", ")"));
        }
        return type instanceof DataType.Scalar scalar ? scalar(scalar, dialect) : type.toString();
    }

    private static String scalar(DataType.Scalar scalar, Dialect dialect) {
        boolean postgres = dialect == Dialect.POSTGRES;
        return switch (scalar) {
            case STRING -> dialect == Dialect.MYSQL ? "text" : "varchar";
            case BINARY -> postgres ? "bytea" : "blob";
            case TINYINT -> postgres ? "smallint" : "tinyint";
            case FLOAT -> postgres ? "real" : "float";
            case DOUBLE -> postgres ? "double precision" : "double";
            case DATETIME, TIMESTAMP -> dialect == Dialect.MYSQL ? "datetime" : "timestamp";
            default -> scalar.toString();
        };
    }

    /** MySQL's CAST takes fewer type names than its columns do. */
    static String inCast(DataType type, Dialect dialect) {
        if (dialect == Dialect.MYSQL && (type.isText() || type.isInteger())) {
            return type.isInteger()
                    ? "signed"
                    : type instanceof DataType.Chars chars ? "char(" + chars.length() + ")" : "char";
        }
        return of(type, dialect);
    }
}
