// The queue tree, with a bar for each queue's guarantee, use, maximum and demand.

import { href, option, queueHref, redraw, setOptions } from "./address.js";
import { h } from "./dom.js";
import { badge, card, chooser, legend, searchBox, searched, stretch } from "./parts.js";
import { table } from "./table.js";
import { amount, causeName, count, partitionName, typeName } from "./words.js";

/** A tree with more queues than this starts folded. */
const SMALL_TREE = 100;
/** What the reader has folded or unfolded, by path. */
const unfolded = new Map();

/** The partition and resource type that the address chooses. */
export function lensOf({ partitions, resourceTypes }) {
  const partition = partitions.find(({ name }) => name === option("partition")) ?? partitions[0];
  const index = Math.max(
    0,
    resourceTypes.findIndex(({ name }) => name === option("resource")),
  );
  return { partition, index, type: resourceTypes[index] };
}

export function lensChoosers(summary, lens) {
  const partitions = summary.partitions.map(({ name }) => [name, partitionName(name)]);
  const types = summary.resourceTypes.map((type) => [type.name, typeName(type)]);
  return [
    partitions.length > 1 && chooser("Partition", "partition", partitions, lens.partition.name),
    chooser("Resource", "resource", types, lens.type.name),
  ];
}

/** Gives the named figure of a queue or user through the lens. */
export function figuresOf(holder, lens) {
  const row = holder.partitions.find(({ name }) => name === lens.partition.name);
  return (name) => row?.[name][lens.index] ?? 0;
}

export function capacityBar({ guaranteed, maximum, used, pending }, scale) {
  return h(
    "span.bar",
    { "aria-hidden": true },
    stretch("maximum", 0, maximum, scale),
    stretch("guaranteed", 0, guaranteed, scale),
    stretch("pending", used, used + pending, scale),
    stretch("used", 0, Math.min(used, guaranteed), scale),
    stretch("borrowed", guaranteed, used, scale),
    guaranteed > 0 && stretch("mark", guaranteed, guaranteed, scale),
  );
}

/** `top` and the queues below it, parents first. Each parent counts the waits of its whole subtree. */
export function subtree(queues, top, lens) {
  const rows = new Map();
  for (const queue of queues) {
    if (queue.path !== top && !queue.path.startsWith(`${top}.`)) continue;
    const parent = rows.get(queue.path.slice(0, queue.path.lastIndexOf(".")));
    const figure = figuresOf(queue, lens);
    const { path, state, leaf, applications } = queue;
    const row = { path, state, leaf, applications, parent, depth: parent ? parent.depth + 1 : 0, waits: {} };
    for (const name of ["guaranteed", "maximum", "used", "pending"]) row[name] = figure(name);
    rows.set(queue.path, row);
    for (const [cause, apps] of Object.entries(queue.waits)) {
      for (let above = row; above; above = above.parent) above.waits[cause] = (above.waits[cause] ?? 0) + apps;
    }
  }
  return [...rows.values()];
}

export function waitLinks(row) {
  const queue = row.path === "root" ? "" : row.path;
  const link = ([cause, apps]) =>
    h("a.cause", { href: href("/cluster/apps", { queue, cause }) }, causeName(cause), h("b", null, count(apps)));
  return Object.entries(row.waits)
    .toSorted((left, right) => right[1] - left[1])
    .map(link);
}

/** Sets `open` on each row. A search unfolds the way to whatever it finds. */
function visibleRows(rows) {
  const busyOnly = option("busy");
  const filtered = option("q").trim() || busyOnly;
  const kept = new Set();
  for (const row of searched(rows, ({ path }) => path)) {
    if (busyOnly && row.applications === 0) continue;
    for (let above = row; above && !kept.has(above); above = above.parent) kept.add(above);
  }
  return rows.filter((row) => {
    const shown = kept.has(row) && (!row.parent || row.parent.open);
    row.open = shown && (Boolean(filtered) || (unfolded.get(row.path) ?? (!row.parent || rows.length <= SMALL_TREE)));
    return shown;
  });
}

function nameCell(row) {
  const onclick = () => {
    unfolded.set(row.path, !row.open);
    redraw();
  };
  const folder = { type: "button", tabindex: -1, "aria-expanded": row.open, "aria-label": `Fold ${row.path}`, onclick };
  return h(
    "span.branch",
    { style: `--depth:${row.depth}` },
    row.leaf ? h("span.fold") : h("button.fold", folder),
    h("a", { href: queueHref(row.path), title: row.path }, row.path.split(".").at(-1)),
    row.state !== "RUNNING" && badge(row.state),
  );
}

export function treeCard(rows, lens, scale) {
  const figure = (title, name) => ({
    title,
    class: "number",
    cell: (row) => (row[name] ? amount(row[name], lens.type) : h("span.nothing", null, "–")),
  });
  const visible = visibleRows(rows);
  // An unfolded parent leaves its waits to the queues below it.
  const waits = (row) => (row.leaf || !row.open) && waitLinks(row);
  const columns = [
    { title: "Queue", cell: nameCell },
    { title: scale > 0 && `0 to ${amount(scale, lens.type)}`, class: "wide", cell: (row) => capacityBar(row, scale) },
    figure("Used", "used"),
    figure("Guaranteed", "guaranteed"),
    figure("Maximum", "maximum"),
    figure("Demand", "pending"),
    { title: "Apps", class: "number", cell: (row) => count(row.applications) },
    { title: "Waiting on", class: "causes", cell: waits },
  ];
  const onclick = () => setOptions({ busy: option("busy") ? "" : "1" });
  const busy = h("button", { type: "button", "aria-pressed": Boolean(option("busy")), onclick }, "Hide idle");
  const key = legend([
    ["used", "Used"],
    ["borrowed", "Used beyond guarantee"],
    ["pending", "Demand"],
    ["guaranteed", "Guarantee"],
    ["maximum", "Maximum"],
  ]);
  return card(
    "Queues",
    [key, busy, searchBox("Search queues")],
    table({ columns, rows: visible, empty: "No queue matches.", rowClass: (row) => (row.leaf ? null : "parent") }),
  );
}
