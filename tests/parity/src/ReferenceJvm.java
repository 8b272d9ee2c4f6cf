import java.io.IOException;
import java.util.*;

/** A process that runs {@link Reference}. It serves one scenario after another, since a cold JVM takes seconds. */
final class ReferenceJvm {
  static String logLevel = "FATAL";
  /** Idle ones by their resource types, which Hadoop builds into constants. They end when their input closes. */
  private static final Map<String, ReferenceJvm> IDLE = new HashMap<>();

  private final String types;
  private final Process process;

  private ReferenceJvm(String types) throws IOException {
    this.types = types;
    var words = new ArrayList<>(List.of("java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms256m",
        "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote", "-Xlog:disable",
        "--add-opens=java.base/java.lang=ALL-UNNAMED", "-Dlog.level=" + logLevel));
    for (String name : List.of("java.net.preferIPv4Stack", "jdk.net.hosts.file", "log4j.configuration")) {
      words.add("-D" + name + "=" + System.getProperty(name));
    }
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), "Reference"));
    process = new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.DISCARD).start();
  }

  /** Starts a ResourceManager on the site's files. Null if Hadoop refuses them. */
  static ReferenceJvm start(Site site) throws IOException, InterruptedException {
    String types = site.types.toString();
    ReferenceJvm jvm = IDLE.containsKey(types) ? IDLE.remove(types) : new ReferenceJvm(types);
    String answer = jvm.ask("start " + site.dir);
    if (answer.equals("ok")) return jvm;
    System.out.printf("     Hadoop refused to start: %.300s%n", answer);
    jvm.kill();
    return null;
  }

  void drain() throws IOException {
    if (!ask("drain").equals("ok")) throw new Fault("the server died");
  }

  /** Stops the ResourceManager, and keeps the process for a later scenario. */
  void release() throws IOException, InterruptedException {
    if (process.isAlive() && ask("stop").equals("ok")) IDLE.put(types, this);
    else kill();
  }

  void kill() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }

  private String ask(String line) throws IOException {
    if (!process.isAlive()) throw new Fault("the server died");
    process.outputWriter().write(line + "\n");
    process.outputWriter().flush();
    String answer = process.inputReader().readLine();
    if (answer == null) throw new Fault("the server died");
    return answer;
  }
}
