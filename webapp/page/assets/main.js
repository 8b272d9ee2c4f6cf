// Chooses the view that the address names, keeps its data fresh, and draws it.
//
// A view is a module with `section`, `title(subject)`, `sources(subject)`, which gives URLs by name, and `render(data)`,
// which is given their documents under the same names.

import { href } from "./address.js";
import * as appView from "./app_view.js";
import * as appsView from "./apps_view.js";
import * as clusterView from "./cluster_view.js";
import { patch } from "./dom.js";
import { onKey } from "./keyboard.js";
import * as nodesView from "./nodes_view.js";
import * as queueView from "./queue_view.js";
import { timeOfDay } from "./words.js";

const INTERVAL_MS = 2000;
/** A slow update is followed by a rest this many times as long, so that a large cluster is not kept busy. */
const REST_FACTOR = 10;

const [main, status, problem, pause] = ["main", "#status", "#problem", "#pause"].map((name) =>
  document.querySelector(name),
);
let current = { view: null, subject: "", sources: "", data: null };
let updates = new AbortController();
let timer = 0;

/** Hadoop's addresses lead to the nearest view. */
function route() {
  const [, , kind, part = ""] = location.pathname.split("/");
  const subject = new URLSearchParams(`part=${part}`).get("part");
  if (kind === "queue" && subject) return { view: queueView, subject };
  const ids = subject.match(/^(?:application|appattempt|container(?:_e\d+)?)_(\d+_\d+)/);
  if (ids) return { view: appView, subject: `application_${ids[1]}` };
  if (kind === "app") return { view: appView, subject };
  const view = { apps: appsView, nodes: nodesView }[kind];
  if (view && subject) history.replaceState(null, "", href(`/cluster/${kind}`, { state: subject.toUpperCase() }));
  return { view: view ?? clusterView, subject: "" };
}

async function fetchAll(sources, signal) {
  const fetchOne = async ([name, url]) => {
    const reply = await fetch(url, { headers: { Accept: "application/json" }, signal });
    const body = await reply.json();
    if (!reply.ok) throw new Error(body.RemoteException.message);
    return [name, body];
  };
  return Object.fromEntries(await Promise.all(Object.entries(sources).map(fetchOne)));
}

function draw() {
  patch(main, current.data ? current.view.render(current.data) : []);
}

function report(state, text, trouble = "") {
  status.className = state;
  if (status.textContent !== text) status.textContent = text;
  problem.hidden = !trouble;
  problem.textContent = trouble;
}

async function update() {
  clearTimeout(timer);
  updates.abort();
  updates = new AbortController();
  const { signal } = updates;
  const began = performance.now();
  const paused = () => pause.ariaPressed === "true";
  try {
    const data = await fetchAll(current.view.sources(current.subject), signal);
    Object.assign(data, await fetchAll(current.view.furtherSources?.(data) ?? {}, signal));
    signal.throwIfAborted();
    current.data = data;
    draw();
    report(paused() ? "" : "live", paused() ? `As of ${timeOfDay(Date.now())}` : "Live");
  } catch (error) {
    if (signal.aborted) return;
    report("stale", "Not current", error instanceof TypeError ? "The ResourceManager does not answer." : error.message);
  }
  if (paused() || document.hidden) return;
  timer = setTimeout(update, Math.max(INTERVAL_MS, REST_FACTOR * (performance.now() - began)));
}

function show() {
  const { view, subject } = route();
  const sources = JSON.stringify(view.sources(subject));
  const moved = view !== current.view || subject !== current.subject;
  const stale = moved || sources !== current.sources;
  current = { view, subject, sources, data: moved ? null : current.data };
  document.title = `${view.title(subject)} · Bobbin`;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.dataset.section === view.section ? "page" : null;
  }
  draw();
  if (stale) update();
}

function followLink(event) {
  const link = event.target.closest("a[href^='/cluster']");
  if (!link || event.button !== 0 || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", link.href);
  show();
  main.focus();
  scrollTo(0, 0);
}

pause.addEventListener("click", () => {
  pause.ariaPressed = pause.ariaPressed !== "true";
  update();
});
document.addEventListener("visibilitychange", () => document.hidden || pause.ariaPressed === "true" || update());
addEventListener("click", followLink);
addEventListener("keydown", onKey);
addEventListener("popstate", show);
addEventListener("redraw", show);
show();
