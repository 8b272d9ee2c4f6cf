import { href, option } from "./address.js";
import { chart } from "./chart.js";
import { h } from "./dom.js";
import { meter, tile } from "./parts.js";
import { lensChoosers, lensOf, subtree, treeCard, waitLinks } from "./tree.js";
import { amount, count, percent, plural, typeName } from "./words.js";

export const section = "queues";
export const title = () => "Queues";

export const sources = () => ({
  summary: "/ws/v1/bobbin/queues",
  history: href("/ws/v1/bobbin/history", { partition: option("partition") }),
  metrics: "/ws/v1/cluster/metrics",
});

function useTile(root, { partition, index, type }) {
  const total = partition.total[index];
  const note = `${amount(root.used, type)} of ${amount(total, type)}`;
  return tile(`${typeName(type)} in use`, percent(root.used, total), note, meter(root.used, total));
}

function nodesTile(metrics) {
  const troubled = [
    [metrics.unhealthyNodes, "unhealthy"],
    [metrics.lostNodes, "lost"],
    [metrics.decommissioningNodes, "decommissioning"],
  ].filter(([nodes]) => nodes > 0);
  const links = troubled.map(([nodes, state]) =>
    h("a.alarm", { href: `/cluster/nodes/${state}` }, `${nodes} ${state}`),
  );
  const calm = metrics.activeNodes > 0 ? "None in trouble" : "Start a NodeManager to add room";
  return tile(
    "Healthy nodes",
    h("a", { href: "/cluster/nodes" }, count(metrics.activeNodes)),
    links.length ? links : calm,
  );
}

function appsTile(metrics) {
  const running = h("a", { href: "/cluster/apps" }, count(metrics.appsRunning));
  return tile("Running applications", running, plural(metrics.totalAllocatedContainersAcrossPartition, "container"));
}

function waitsTile(root) {
  const waiting = Object.values(root.waits).reduce((sum, apps) => sum + apps, 0);
  const figure = h("a", { href: href("/cluster/apps", { state: "WAITING" }) }, count(waiting));
  return tile("Waiting for containers", figure, waiting ? waitLinks(root) : "Every request is met");
}

export function render({ summary, history, metrics: { clusterMetrics } }) {
  const lens = lensOf(summary);
  const rows = subtree(summary.queues, "root", lens);
  const tiles = [useTile(rows[0], lens), nodesTile(clusterMetrics), appsTile(clusterMetrics), waitsTile(rows[0])];
  const recent = h("div.tile.recent", null, h("h2", null, "Recent use"), chart(history.samples, lens));
  return [
    h("div.title", null, h("h1", null, "Cluster"), lensChoosers(summary, lens)),
    h("div.overview", null, tiles, recent),
    treeCard(rows, lens, lens.partition.total[lens.index]),
  ];
}
