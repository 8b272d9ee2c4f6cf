import java.io.*;
import java.net.Socket;
import java.nio.file.*;
import java.security.PrivilegedExceptionAction;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.ipc.YarnRPC;
import org.apache.hadoop.yarn.server.api.*;

/** The ResourceManager under test: its process, and stock client stubs connected to it. */
final class Server implements AutoCloseable {
  static final String ADMIN = System.getProperty("user.name");
  static final Configuration CONF = new YarnConfiguration();

  static {
    CONF.setInt("ipc.client.connect.max.retries", 0);
    CONF.setInt("ipc.client.rpc-timeout.ms", 20_000);
  }

  final Site site;
  /** Null for stock Hadoop. */
  private final String command;
  private final Map<String, Object> sharedStubs = new HashMap<>();
  private final List<Object> stubs = new ArrayList<>();
  /** At most one of these two is set. */
  private Process process;
  private ReferenceJvm hadoop;

  Server(Site site, String command) {
    this.site = site;
    this.command = command;
  }

  /** False if the server refused its configuration: it ended by itself with an error status. */
  boolean start() throws Exception {
    site.write();
    if (command == null) {
      hadoop = ReferenceJvm.start(site);
      return hadoop != null;
    }
    var log = ProcessBuilder.Redirect.appendTo(site.dir.resolve("server.log").toFile());
    var builder = new ProcessBuilder("bash", "-c", "exec " + command);
    builder.environment().put("HADOOP_CONF_DIR", site.dir.toString());
    process = builder.redirectOutput(log).redirectError(log).start();
    Wait.until("the server to start or refuse", 120, () -> !process.isAlive() || listening());
    if (process.isAlive()) return true;
    int status = process.exitValue();
    if (status == 0 || status >= 126) throw new Fault("the server ended with status " + status);
    return false;
  }

  private boolean listening() {
    for (String kind : List.of("", "scheduler.", "resource-tracker.", "admin.", "webapp.")) {
      try (var socket = new Socket()) {
        socket.connect(site.address(kind), 1000);
      } catch (IOException notYet) {
        return false;
      }
    }
    return true;
  }

  /** Waits for Hadoop to act on all it was told. Any other server must do so before it replies. */
  void drain() throws IOException {
    if (hadoop != null) hadoop.drain();
    else if (!process.isAlive()) throw new Fault("the server died");
  }

  ApplicationClientProtocol client(String user) throws Exception {
    return shared(ApplicationClientProtocol.class, "", user);
  }

  ResourceManagerAdministrationProtocol admin(String user) throws Exception {
    return shared(ResourceManagerAdministrationProtocol.class, "admin.", user);
  }

  ResourceTracker tracker() throws Exception {
    return shared(ResourceTracker.class, "resource-tracker.", ADMIN);
  }

  private <T> T shared(Class<T> protocol, String kind, String user) throws Exception {
    String key = kind + "/" + user;
    if (!sharedStubs.containsKey(key)) {
      sharedStubs.put(key, connect(protocol, kind, UserGroupInformation.createRemoteUser(user)));
    }
    return protocol.cast(sharedStubs.get(key));
  }

  <T> T connect(Class<T> protocol, String kind, UserGroupInformation user) throws Exception {
    Object stub = user.doAs((PrivilegedExceptionAction<Object>)
        () -> YarnRPC.create(CONF).getProxy(protocol, site.address(kind), CONF));
    stubs.add(stub);
    return protocol.cast(stub);
  }

  /** Kills the server outright, as a crash would. */
  void kill() throws IOException, InterruptedException {
    if (hadoop != null) hadoop.kill();
    hadoop = null;
    close();
  }

  @Override
  public void close() throws IOException, InterruptedException {
    stubs.forEach(RPC::stopProxy);
    stubs.clear();
    sharedStubs.clear();
    if (hadoop != null) hadoop.release();
    if (process != null) process.destroyForcibly().waitFor();
  }
}
