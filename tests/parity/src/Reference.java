import java.io.*;
import java.net.*;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.*;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;
import org.apache.hadoop.yarn.server.resourcemanager.*;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerMetrics;
import org.apache.hadoop.yarn.util.RackResolver;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;
import org.apache.log4j.*;

/**
 * Runs stock Hadoop's ResourceManager, one after another. Each line on standard input is answered with one line:
 * "start FOLDER" with "ok" or why Hadoop refused; "drain" and "stop" with "ok". Hadoop handles a call's effects after
 * replying, so "drain" waits until its event queues are idle.
 */
public final class Reference {
  private static ResourceManager rm;
  private static List<Loop> loops;

  private record Loop(Queue<?> events, Thread thread) {
    static Loop of(Object dispatcher, String threadField) throws IllegalAccessException {
      return new Loop((Queue<?>) field(dispatcher, "eventQueue"), (Thread) field(dispatcher, threadField));
    }

    boolean idle() {
      return events.isEmpty() && thread.getState() == Thread.State.WAITING
          && Arrays.stream(thread.getStackTrace()).anyMatch(f -> f.getMethodName().equals("take"));
    }
  }

  private static Object field(Object owner, String name) throws IllegalAccessException {
    return FieldUtils.readField(owner, name, true);
  }

  public static void main(String[] args) throws IOException {
    DefaultMetricsSystem.setMiniClusterMode(true);
    var input = new BufferedReader(new InputStreamReader(System.in));
    try {
      for (String line; (line = input.readLine()) != null; System.out.println("ok")) {
        switch (line) {
          case "drain" -> drain();
          case "stop" -> rm.stop();
          default -> start(Path.of(line.substring("start ".length())));
        }
      }
    } catch (Throwable failure) {
      Logger.getRootLogger().fatal("the ResourceManager failed", failure);
      System.out.println(ExceptionUtils.getRootCauseMessage(failure));
    }
    Runtime.getRuntime().halt(0);
  }

  private static void start(Path dir) throws Exception {
    // Hadoop finds its files through the context class loader, which new threads inherit.
    Thread.currentThread().setContextClassLoader(new URLClassLoader(new URL[] {dir.toUri().toURL()}));
    var log = (WriterAppender) Logger.getRootLogger().getAppender("console");
    log.setWriter(new FileWriter(dir.resolve("server.log").toFile(), true));
    forgetLastRun();
    rm = new ResourceManager();
    rm.init(new YarnConfiguration());
    rm.start();
    loops = List.of(
        Loop.of(field(rm, "rmDispatcher"), "eventHandlingThread"),
        Loop.of(field(field(rm, "activeServices"), "schedulerDispatcher"), "eventProcessor"),
        Loop.of(field(rm.getRMContext().getStateStore(), "dispatcher"), "eventHandlingThread"));
    drain();
  }

  /** Clears what a ResourceManager leaves in static fields. */
  private static void forgetLastRun() throws ReflectiveOperationException {
    QueueMetrics.clearQueueMetrics();
    ClusterMetrics.destroy();
    CapacitySchedulerMetrics.destroy();
    YarnAuthorizationProvider.destroy();
    Groups.reset();
    UserGroupInformation.reset();
    ResourceUtils.resetResourceTypes(new YarnConfiguration());
    var forgetRacks = RackResolver.class.getDeclaredMethod("reset");
    forgetRacks.setAccessible(true);
    forgetRacks.invoke(null);
  }

  private static void drain() {
    // One loop may wake another that was already looked at, hence several calm passes in a row.
    for (int calm = 0; calm < 4; ) {
      calm = loops.stream().allMatch(Loop::idle) ? calm + 1 : 0;
      if (calm == 0) LockSupport.parkNanos(200_000);
    }
  }
}
