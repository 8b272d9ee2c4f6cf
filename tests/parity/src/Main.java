import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;

/** Plays scenario files, and compares or records the answers. */
public final class Main {
  private static final String USAGE =
      "usage: run [--rm COMMAND | --record] [--decisions] [--known FILE] [--keep] FILE_OR_FOLDER...";
  private static final Pattern DECIMAL = Pattern.compile("-?\\d+\\.\\d+");

  private static String command;
  private static boolean record;
  private static boolean keep;
  private static boolean decisionsOnly;
  /** Report steps, as NAME.scenario:LINE, whose recorded answer is a known fault of Hadoop's. */
  private static final Set<String> known = new HashSet<>();

  public static void main(String[] args) throws Exception {
    var files = new ArrayList<Path>();
    for (int i = 0; i < args.length; i++) {
      switch (args[i]) {
        case "--rm" -> command = args[++i];
        case "--record" -> record = true;
        case "--keep" -> {
          keep = true;
          ReferenceJvm.logLevel = "INFO";
        }
        case "--decisions" -> decisionsOnly = true;
        case "--known" -> Files.readAllLines(Path.of(args[++i])).forEach(line -> known.add(line.split(" ")[0]));
        default -> {
          try (var found = Files.walk(Path.of(args[i]))) {
            found.filter(path -> path.toString().endsWith(".scenario")).sorted().forEach(files::add);
          }
        }
      }
    }
    if (files.isEmpty() || record && (command != null || decisionsOnly || !known.isEmpty())) {
      System.err.println(USAGE);
      System.exit(2);
    }
    int failed = 0;
    for (Path file : files) {
      Path dir = Files.createTempDirectory("parity");
      String problem = play(file, new Site(dir));
      if (problem != null) failed++;
      System.out.println(problem == null ? "ok   " + file : "FAIL " + file + ":" + problem);
      if (keep) System.out.println("     configuration and log: " + dir);
      else FileUtils.deleteDirectory(dir.toFile());
    }
    System.out.println((files.size() - failed) + " passed, " + failed + " failed");
    System.exit(failed == 0 ? 0 : 1);
  }

  /** The first step that went wrong, or null. */
  private static String play(Path file, Site site) throws Exception {
    List<Step> steps = Step.parse(Files.readAllLines(file));
    var transcript = new ArrayList<String>();
    try (var play = new Play(file, steps, site, command)) {
      for (Step step : steps) {
        if (step.reports() && (decisionsOnly || known.contains(file.getFileName() + ":" + step.line()))) continue;
        String problem;
        try {
          List<String> answers = play.run(step);
          transcript.addAll(step.preamble());
          if (!step.text().isEmpty()) transcript.add(step.text());
          answers.forEach(answer -> transcript.add("> " + answer));
          problem = record ? null : difference(step.expected(), answers);
        } catch (Exception failure) {
          problem = failure.toString().lines().findFirst().orElse("");
        }
        if (problem != null) return String.format("%d: %.120s\n     %s", step.line(), step.text(), problem);
      }
    }
    if (record) Files.write(file, transcript);
    return null;
  }

  private static String difference(List<String> expected, List<String> actual) throws Exception {
    for (int i = 0; i < Math.max(expected.size(), actual.size()); i++) {
      String want = i < expected.size() ? expected.get(i) : "nothing more";
      String got = i < actual.size() ? actual.get(i) : "nothing more";
      if (want.startsWith("{") && got.startsWith("{")) {
        String found = Rest.difference("", Rest.JSON.readTree(want), Rest.JSON.readTree(got));
        if (found != null) return found;
      } else if (!sameButForRounding(want, got)) {
        return String.format("expected: %.400s\n     got:      %.400s", want, got);
      }
    }
    return null;
  }

  private static boolean sameButForRounding(String want, String got) {
    if (!DECIMAL.matcher(want).replaceAll("#").equals(DECIMAL.matcher(got).replaceAll("#"))) return false;
    var wanted = DECIMAL.matcher(want);
    var found = DECIMAL.matcher(got);
    while (wanted.find() && found.find()) {
      if (Math.abs(Double.parseDouble(wanted.group()) - Double.parseDouble(found.group())) > 0.011) return false;
    }
    return true;
  }
}
