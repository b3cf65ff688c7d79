import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;

/** Usage: CreateMetastore FOLDER SCHEMA.sql. Makes the Derby database that Hive keeps its catalog in. */
public class CreateMetastore {
    public static void main(String[] arguments) throws Exception {
        String script = Files.readString(Path.of(arguments[1])).replaceAll("(?m)^\\s*--.*$", "");
        try (Connection derby = DriverManager.getConnection("jdbc:derby:" + arguments[0] + ";create=true");
                Statement statement = derby.createStatement()) {
            for (String sql : script.split(";[ \\t]*(\\n|$)")) {
                if (!sql.isBlank()) {
                    statement.execute(sql);
                }
            }
        }
    }
}
