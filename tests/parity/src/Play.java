import java.io.IOException;
import java.nio.file.Path;
import java.util.*;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.yarn.api.protocolrecords.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.api.protocolrecords.*;
import org.apache.hadoop.yarn.server.api.records.NodeAction;

/** Carries out one scenario's commands. tests/scenarios/README.md lists them. */
final class Play implements AutoCloseable {
  private final Path folder;
  private final Site site;
  private final Server server;
  private final Rest rest;
  private final Map<String, String> hosts = new HashMap<>();
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final Set<Node> gone = new HashSet<>();
  private final Map<String, App> apps = new LinkedHashMap<>();
  private final List<String> out = new ArrayList<>();
  private boolean up;

  Play(Path scenario, List<Step> steps, Site site, String command) {
    this.site = site;
    folder = scenario.toAbsolutePath().getParent();
    server = new Server(site, command);
    rest = new Rest(site);
    rest.names.put(site.yarn.get("yarn.resourcemanager.webapp.address"), "{web}");
    Sizes.declare(List.of());
    steps.forEach(this::prepare);
  }

  /** Sets up what the server must know at its start about later steps. */
  private void prepare(Step step) {
    if (step.verb().equals("label")) site.yarn.put("yarn.node-labels.enabled", "true");
    if (step.verb().equals("node") && !hosts.containsKey(step.arg(0))) {
      String host = "127.0.1." + (101 + hosts.size());
      hosts.put(step.arg(0), host);
      site.racks.put(host, step.option("rack", "/default-rack"));
    }
    if (step.verb().equals("submit")) site.groups.putIfAbsent(step.option("user", "alice"), "");
    if (step.options().containsKey("user")) site.groups.putIfAbsent(step.option("user", ""), "");
  }

  List<String> run(Step step) throws Exception {
    out.clear();
    if (configure(step)) return List.copyOf(out);
    if (!up) return List.of();
    try {
      if (!manage(step) && !drive(step) && !inspect(step)) throw new Fault("unknown command " + step.verb());
    } catch (RemoteException refusal) {
      out.add("error " + refusal.getClassName().replaceAll(".*\\.", ""));
    } catch (YarnException | IOException refusal) {
      if (!(refusal.getCause() instanceof RemoteException)) throw refusal;
      out.add("error " + refusal.getClass().getSimpleName());
    }
    if (up) observe(out);
    return List.copyOf(out);
  }

  private boolean configure(Step step) throws Exception {
    switch (step.verb()) {
      case "" -> {}
      case "set" -> step.options().forEach((key, value) -> site.capacity.put(Site.CAPACITY + key, value));
      case "unset" -> step.args().forEach(key -> site.capacity.remove(Site.CAPACITY + key));
      case "file" -> site.rawCapacity = folder.resolve(step.arg(0));
      case "site" -> site.yarn.putAll(step.options());
      case "core" -> site.core.putAll(step.options());
      case "groups" -> site.groups.putAll(step.options());
      case "resources" -> {
        site.types.put("yarn.resource-types", String.join(",", step.args()));
        step.options().forEach((key, value) -> site.types.put("yarn.resource-types." + key, value));
        Sizes.declare(step.args());
      }
      case "start" -> start();
      default -> {
        return false;
      }
    }
    return true;
  }

  private void start() throws Exception {
    up = server.start();
    out.add(up ? "started" : "refused");
  }

  /** What administrators and nodes do. */
  private boolean manage(Step step) throws Exception {
    var admin = server.admin(step.option("user", Server.ADMIN));
    switch (step.verb()) {
      case "refresh" -> {
        site.write();
        admin.refreshQueues(RefreshQueuesRequest.newInstance());
        out.add("ok");
      }
      case "restart" -> restart();
      case "label" -> admin.addToClusterNodeLabels(AddToClusterNodeLabelsRequest.newInstance(
          List.of(NodeLabel.newInstance(step.arg(0), !step.flag("shared")))));
      case "unlabel" -> admin.removeFromClusterNodeLabels(
          RemoveFromClusterNodeLabelsRequest.newInstance(Set.of(step.arg(0))));
      case "relabel" -> relabel(step);
      case "node" -> addNode(step);
      case "resize" -> admin.updateNodeResource(UpdateNodeResourceRequest.newInstance(
          Map.of(node(step).id, ResourceOption.newInstance(Sizes.parse(step.option("size", "")), -1))));
      case "sicken", "heal" -> node(step).healthy = step.verb().equals("heal");
      case "drop" -> {
        node(step).unregister();
        gone.add(node(step));
      }
      case "beat" -> beat(step.args().isEmpty() ? nodes.values() : step.args().stream().map(this::node).toList(), out);
      case "settle" -> settle(step.number("quiet", 3));
      case "converge" -> converge(Double.parseDouble(step.arg(0)));
      case "sleep" -> Thread.sleep((long) (Double.parseDouble(step.arg(0)) * 1000));
      default -> {
        return false;
      }
    }
    return true;
  }

  /** What users and their masters do. */
  private boolean drive(Step step) throws Exception {
    switch (step.verb()) {
      case "submit" -> submit(step);
      case "kill", "move", "prioritize" -> {
        if (apps.containsKey(step.arg(0))) alter(app(step), step);
        else out.add("not submitted");
      }
      case "ask", "blacklist", "release", "complete", "crash", "finish", "headroom" -> {
        if (apps.containsKey(step.arg(0)) && app(step).running()) master(app(step), step);
        else out.add("not running");
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void alter(App app, Step step) throws Exception {
    var client = server.client(step.option("user", app.user));
    switch (step.verb()) {
      case "kill" -> Wait.until(app.name + " to be killed", 20,
          () -> client.forceKillApplication(KillApplicationRequest.newInstance(app.id)).getIsKillCompleted());
      case "move" -> {
        client.moveApplicationAcrossQueues(MoveApplicationAcrossQueuesRequest.newInstance(app.id, step.arg(1)));
        out.add("ok");
      }
      default -> out.add("priority=" + client.updateApplicationPriority(UpdateApplicationPriorityRequest.newInstance(
          app.id, Priority.newInstance(Integer.parseInt(step.arg(1))))).getApplicationPriority().getPriority());
    }
  }

  private void master(App app, Step step) throws Exception {
    var request = AllocateRequest.newBuilder();
    switch (step.verb()) {
      case "ask" -> app.allocate(request.askList(asks(step)).build());
      case "blacklist" -> app.allocate(request.resourceBlacklistRequest(
          ResourceBlacklistRequest.newInstance(List.of(node(step.arg(1)).id.getHost()), List.of())).build());
      case "release" -> app.allocate(request.releaseList(app.takeWorkers(Integer.parseInt(step.arg(1)))).build());
      case "complete" -> app.takeWorkers(Integer.parseInt(step.arg(1))).forEach(c -> app.containers.get(c).end(c, 0));
      case "crash" -> app.endMaster(1);
      case "finish" -> app.finish(FinalApplicationStatus.valueOf(step.option("status", "SUCCEEDED")));
      default -> out.add(Sizes.show(app.headroom));
    }
  }

  /** The host, rack and any-host requests that the stock AMRMClient would send for one ask. */
  private List<ResourceRequest> asks(Step step) {
    var places = new LinkedHashMap<String, Boolean>();
    for (String name : step.list("on")) {
      places.put(node(name).id.getHost(), true);
      places.put(node(name).rack, !step.flag("strict"));
    }
    places.put(ResourceRequest.ANY, !step.flag("strict"));
    return places.entrySet().stream().map(place -> ResourceRequest.newBuilder()
        .resourceName(place.getKey()).relaxLocality(place.getValue())
        .numContainers(Integer.parseInt(step.arg(1))).capability(Sizes.parse(step.option("size", "1024,1")))
        .priority(Priority.newInstance(step.number("priority", 1))).allocationRequestId(step.number("id", 0))
        .nodeLabelExpression(place.getKey().equals(ResourceRequest.ANY) ? step.option("label", null) : null)
        .build()).toList();
  }

  private boolean inspect(Step step) throws Exception {
    switch (step.verb()) {
      case "apps" -> {
        for (App app : apps.values()) out.add(Reports.app(app));
      }
      case "acls" -> out.addAll(Reports.acls(server.client(step.option("user", Server.ADMIN))));
      case "info" -> out.add(Reports.queue(server.client(Server.ADMIN), step.arg(0)));
      case "queues" -> out.addAll(QueueTable.render(
          rest.masked(rest.send("GET", "/ws/v1/cluster/scheduler", "").body()), step.option("partition", ""),
          step.args().isEmpty() ? QueueTable.DEFAULT_FIELDS : step.args()));
      case "GET", "PUT", "POST", "DELETE" -> {
        var reply = rest.send(step.verb(), step.arg(0), step.words().size() > 2 ? step.arg(1) : "");
        out.add(String.valueOf(reply.statusCode()));
        boolean json = reply.headers().firstValue("Content-Type").orElse("").startsWith("application/json");
        if (step.verb().equals("GET") && json) out.add(rest.masked(reply.body()).toString());
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void addNode(Step step) throws Exception {
    String name = step.arg(0);
    if (nodes.containsKey(name)) throw new Fault("node " + name + " exists");
    var node = new Node(server, name, hosts.get(name), nodes.size(), Sizes.parse(step.option("size", "8192,8")));
    nodes.put(name, node);
    rest.names.put(node.id.toString(), "{" + name + "}");
    if (step.options().containsKey("label")) relabel(step);
    NodeAction action = node.register();
    if (action == NodeAction.NORMAL) return;
    out.add(name + " " + action);
    gone.add(node);
  }

  private void relabel(Step step) throws Exception {
    server.admin(step.option("user", Server.ADMIN)).replaceLabelsOnNode(ReplaceLabelsOnNodeRequest.newInstance(
        Map.of(NodeId.newInstance(node(step).id.getHost(), 0), new HashSet<>(step.list("label")))));
  }

  private void submit(Step step) throws Exception {
    var app = new App(server, nodes.values(), step.arg(0), step.option("user", "alice"));
    ApplicationReport report = app.submit(step);
    apps.put(app.name, app);
    rest.names.put(app.id.toString(), "{" + app.name + "}");
    boolean accepted = report.getYarnApplicationState() == YarnApplicationState.ACCEPTED;
    out.add(report.getYarnApplicationState() + (accepted ? " " + report.getQueue() : ""));
  }

  private void restart() throws Exception {
    server.kill();
    start();
    if (!up) return;
    for (Node node : nodes.values()) {
      if (gone.contains(node)) continue;
      if (node.heartbeat() != NodeAction.RESYNC) throw new Fault("the restarted server did not resync " + node.name);
      node.register();
      server.drain();
    }
    for (App app : apps.values()) app.rejoin();
  }

  private void observe(List<String> events) throws Exception {
    server.drain();
    for (App app : apps.values()) events.addAll(app.observe());
  }

  private void beat(Collection<Node> which, List<String> events) throws Exception {
    for (Node node : which) {
      if (gone.contains(node)) continue;
      NodeAction action = node.heartbeat();
      if (action != NodeAction.NORMAL) {
        events.add(node.name + " " + action);
        gone.add(node);
      }
      observe(events);
    }
  }

  private boolean quietRound() throws Exception {
    var events = new ArrayList<String>();
    beat(nodes.values(), events);
    return events.isEmpty();
  }

  private void settle(int quietRounds) throws Exception {
    for (int round = 0, quiet = 0; quiet < quietRounds; round++) {
      if (round == 2000) throw new Fault("the cluster does not settle");
      quiet = quietRound() ? quiet + 1 : 0;
    }
    for (App app : apps.values()) out.add(Reports.holdings(app, true));
  }

  private void converge(double quietSeconds) throws Exception {
    long[] lastChange = {System.nanoTime()};
    Wait.until("the cluster to converge", 120, () -> {
      if (!quietRound()) lastChange[0] = System.nanoTime();
      return System.nanoTime() - lastChange[0] > quietSeconds * 1e9;
    });
    for (App app : apps.values()) out.add(Reports.holdings(app, false));
  }

  private Node node(Step step) {
    return node(step.arg(0));
  }

  private Node node(String name) {
    if (!nodes.containsKey(name)) throw new Fault("no node " + name);
    return nodes.get(name);
  }

  private App app(Step step) {
    return apps.get(step.arg(0));
  }

  @Override
  public void close() throws IOException, InterruptedException {
    server.close();
    nodes.values().forEach(Node::close);
  }
}
