import { option } from "./address.js";
import { h } from "./dom.js";
import { badge, card, chooser, meter, outsideLink, searchBox, searched } from "./parts.js";
import { table } from "./table.js";
import { amount, count, partitionName, plural, stateName, typeName } from "./words.js";

export const section = "nodes";
export const title = () => "Nodes";
export const sources = () => ({ summary: "/ws/v1/bobbin/nodes" });

function useColumn(type, index) {
  const cell = ({ used, total }) =>
    total[index] > 0 && [
      `${amount(used[index], type)} of ${amount(total[index], type)}`,
      meter(used[index], total[index]),
    ];
  const key = ({ used, total }) => used[index] / (total[index] || 1);
  return { title: typeName(type), id: type.name, class: "number", key, cell };
}

function columnsFor(types) {
  const text = (title, id, cell = (node) => node[id]) => ({ title, id, key: (node) => node[id], cell });
  const health = (node) => [badge(node.state), node.healthReport && h("small", null, node.healthReport)];
  const link = (node, path, caption) => !node.simulated && outsideLink(`http://${node.httpAddress}/${path}`, caption);
  return [
    text("Node", "id", (node) => link(node, "node", node.id) || [node.id, " ", badge("SIMULATED")]),
    { ...text("State", "state", health), class: "prose" },
    text("Rack", "rack"),
    text("Partition", "partition", (node) => partitionName(node.partition)),
    { ...text("Containers", "containers", (node) => count(node.containers)), class: "number" },
    ...types.map(useColumn),
    { title: "Links", class: "links", cell: (node) => link(node, "logs/", "Logs") },
  ];
}

export function render({ summary }) {
  const chosen = option("state").toUpperCase();
  const found = searched(summary.nodes, (node) =>
    [node.id, node.rack, node.partition, node.state, node.healthReport].join(" "),
  );
  const inState = (state) => found.filter((node) => !state || node.state === state);
  const states = new Set(["", ...summary.nodes.map((node) => node.state), chosen]);
  const choice = (state) => [state, [state ? stateName(state) : "All", h("b", null, count(inState(state).length))]];
  const rows = inState(chosen);
  const empty = summary.nodes.length ? "No node matches." : "No NodeManager has registered yet.";
  return [
    h("div.title", null, h("h1", null, "Nodes"), chooser("State", "state", [...states].map(choice), chosen)),
    card(
      plural(rows.length, "node"),
      searchBox("Search hosts, racks and partitions"),
      table({ columns: columnsFor(summary.resourceTypes), rows, sort: "id", empty }),
    ),
  ];
}
