package dev.varve.engine.server;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.util.Properties;
import java.util.function.BiFunction;
import java.util.logging.Logger;

/** The only class in {@link MockServer}'s jar. It sees none of the tests' classes, so it finds the mock by a property. */
public final class ForwardingDriver implements Driver {
    static final String PROPERTY = "varve.mock.server";

    @Override
    @SuppressWarnings("unchecked")
    public Connection connect(String url, Properties login) {
        return ((BiFunction<String, Properties, Connection>)
                        System.getProperties().get(PROPERTY))
                .apply(url, login);
    }

    @Override
    public boolean acceptsURL(String url) {
        return true;
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties login) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 1;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getGlobal();
    }
}
