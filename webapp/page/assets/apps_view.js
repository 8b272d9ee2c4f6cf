import { href, option, queueHref, setOptions } from "./address.js";
import { h } from "./dom.js";
import { badge, card, chooser, meter, outsideLink, searchBox, searched } from "./parts.js";
import { table } from "./table.js";
import { causeName, count, dateAndTime, duration, memory, plural, stateName, timeOfDay } from "./words.js";

const HALF_A_DAY = 12 * 3600 * 1000;

export const section = "apps";
export const title = () => "Applications";
export const sources = () => ({
  summary: href("/ws/v1/bobbin/apps", { queue: option("queue"), user: option("user") }),
});

/** How a finished application ended says more than that it finished. */
export const outcome = (app) =>
  app.state === "FINISHED" && app.finalStatus !== "UNDEFINED" ? app.finalStatus : app.state;

function isIn(app, state) {
  return state === "WAITING" ? Boolean(app.waitCause) : !state || app.state === state || outcome(app) === state;
}

function stateChooser(apps, chosen) {
  const choice = (state) => {
    const total = count(apps.filter((app) => isIn(app, state)).length);
    return [state, [state ? stateName(state) : "All", h("b", null, total)]];
  };
  const states = new Set(["", "RUNNING", "WAITING", "FINISHED", "FAILED", "KILLED", chosen]);
  return chooser("State", "state", [...states].map(choice), chosen);
}

function filterButton(name, caption) {
  const onclick = () => setOptions({ [name]: "" });
  return option(name) && h("button.filter", { type: "button", title: "Remove this filter", onclick }, caption);
}

function columnsAt(now) {
  const text = (title, id, cell = (app) => app[id]) => ({ title, id, key: (app) => app[id] ?? "", cell });
  const held = (title, id, key, show) => ({
    title,
    id,
    class: "number",
    key: (app) => (app.used ? key(app) : -1),
    cell: (app) => app.used && show(key(app)),
  });
  const elapsed = (app) => (app.startedTime ? (app.finishedTime || now) - app.startedTime : 0);
  const name = (app) => [h("a", { href: `/cluster/app/${app.id}` }, app.name || app.id), h("small", null, app.id)];
  const cause = (app) => app.waitCause && h("a.cause", { href: `/cluster/app/${app.id}` }, causeName(app.waitCause));
  const links = (app) => [
    app.state === "RUNNING" && h("a", { href: `/proxy/${app.id}/` }, "Master"),
    outsideLink(app.logs, "Logs"),
  ];
  return [
    { ...text("Application", "name", name), class: "prose" },
    text("Type", "type"),
    text("User", "user"),
    text("Queue", "queue", (app) => h("a", { href: queueHref(app.queue) }, app.queue)),
    {
      ...text("State", "state", (app) => [
        badge(outcome(app)),
        app.used && app.progress > 0 && meter(app.progress, 100),
      ]),
      key: outcome,
    },
    text("Waiting on", "waitCause", cause),
    held("Memory", "memory", (app) => app.used[0], memory),
    held("Vcores", "vcores", (app) => app.used[1], count),
    {
      title: "Started",
      id: "started",
      class: "number",
      key: (app) => app.startedTime ?? 0,
      cell: (app) => (now - app.startedTime < HALF_A_DAY ? timeOfDay : dateAndTime)(app.startedTime),
    },
    {
      title: "Elapsed",
      id: "elapsed",
      class: "number",
      key: elapsed,
      cell: (app) => app.startedTime && duration(elapsed(app)),
    },
    { title: "Links", class: "links", cell: links },
  ];
}

const searchText = (app) =>
  [app.id, app.name, app.type, app.user, app.queue, outcome(app), causeName(app.waitCause), app.tags].join(" ");

export function render({ summary }) {
  const state = option("state").toUpperCase();
  const cause = option("cause");
  const caused = summary.apps.filter((app) => !cause || app.waitCause === cause);
  const found = searched(caused, searchText);
  const rows = found.filter((app) => isIn(app, state)).reverse();
  const filters = [
    filterButton("queue", `Queue ${option("queue")}`),
    filterButton("user", `User ${option("user")}`),
    filterButton("cause", causeName(cause)),
  ];
  const empty = summary.apps.length ? "No application matches." : "No applications yet.";
  return [
    h("div.title", null, h("h1", null, "Applications"), stateChooser(found, state)),
    card(
      plural(rows.length, "application"),
      [filters, searchBox("Search names, ids, users, queues and tags")],
      table({ columns: columnsAt(summary.time), rows, sort: "-started", empty }),
    ),
  ];
}
