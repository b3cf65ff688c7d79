import javax.security.sasl.AuthenticationException;
import org.apache.hive.service.auth.PasswdAuthenticationProvider;

/** CUSTOM authentication for the test servers: one fixed account. */
public class TestAuth implements PasswdAuthenticationProvider {
    @Override
    public void Authenticate(String user, String password) throws AuthenticationException {
        if (!"tester".equals(user) || !"tester-pw".equals(password)) {
            throw new AuthenticationException("bad user or password");
        }
    }
}
