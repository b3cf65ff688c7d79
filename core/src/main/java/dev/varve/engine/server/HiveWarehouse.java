package dev.varve.engine.server;

import dev.varve.source.Dialect;
import dev.varve.syntax.tree.Expr;

/** HiveServer2. */
final class HiveWarehouse extends MetastoreWarehouse {
    HiveWarehouse(Link link) {
        super(link, Dialect.HIVE);
    }

    @Override
    public Kind kind() {
        return Kind.HIVE;
    }

    @Override
    int allowDynamic(Description table, int partitions) {
        return allowDynamicMode(settings())
                ? Math.min(
                        settings().raise("hive.exec.max.dynamic.partitions", 1000, partitions),
                        settings().raise("hive.exec.max.dynamic.partitions.pernode", 100, partitions))
                : 0;
    }

    static boolean allowDynamicMode(SessionSettings settings) {
        return settings.ensure("hive.exec.dynamic.partition", "true")
                && settings.ensure("hive.exec.dynamic.partition.mode", "nonstrict");
    }

    @Override
    String stageFormat() {
        return "stored as orc";
    }

    @Override
    boolean lacksFunction(Expr.Call call) {
        return call.name().matches("\\w+")
                && text(ask("describe function " + dialect().quoteName(call.name())))
                        .contains("does not exist");
    }
}
