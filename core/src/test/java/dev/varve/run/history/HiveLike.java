package dev.varve.run.history;

import dev.varve.engine.Warehouse;
import dev.varve.syntax.tree.Statement;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** An embedded warehouse that shows only its Hive dialect and has no transactions, so that it is written as a server is. */
final class HiveLike {
    private HiveLike() {}

    static Warehouse over(Warehouse real) {
        return over(real, statement -> {});
    }

    static Warehouse over(Warehouse real, Consumer<Statement> beforeWrite) {
        return (Warehouse) Proxy.newProxyInstance(
                Warehouse.class.getClassLoader(), new Class<?>[] {Warehouse.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("atomically")) {
                        return ((Supplier<?>) arguments[0]).get();
                    }
                    if (Set.of("execute", "replace").contains(method.getName())) {
                        beforeWrite.accept((Statement) arguments[0]);
                    }
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException failure) {
                        throw failure.getCause();
                    }
                });
    }
}
