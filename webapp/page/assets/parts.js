// Small pieces that several views use.

import { option, setOptions } from "./address.js";
import { h } from "./dom.js";
import { stateName } from "./words.js";

const TONES = {
  RUNNING: "good",
  SUCCEEDED: "done",
  ACCEPTED: "waiting",
  DRAINING: "waiting",
  DECOMMISSIONING: "waiting",
  FAILED: "bad",
  UNHEALTHY: "bad",
  LOST: "bad",
};

export const badge = (state) => h("span.badge", { class: TONES[state] }, stateName(state));

/** A link to another server. Masters and nodes choose these addresses, so only those of the web are followed. */
export function outsideLink(url, text) {
  return /^https?:\/\//i.test(url ?? "") && h("a", { href: url, rel: "noreferrer" }, text);
}

export function searchBox(placeholder) {
  const oninput = (event) => setOptions({ q: event.target.value, rows: "" });
  return h("input", { type: "search", placeholder, "aria-label": placeholder, value: option("q"), oninput });
}

/** The items whose `textOf` has every word of the search. */
export function searched(items, textOf) {
  const words = option("q").toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return items;
  return items.filter((item) => {
    const text = textOf(item).toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** Buttons that set one option. `choices` are pairs of value and caption. */
export function chooser(label, name, choices, chosen = option(name)) {
  const button = ([value, caption]) => {
    const onclick = () => setOptions({ [name]: value, rows: "" });
    return h("button", { type: "button", "aria-pressed": value === chosen, onclick }, caption);
  };
  return h("div.chooser", { role: "group", "aria-label": label }, choices.map(button));
}

export function card(title, tools, ...content) {
  return h("section.card", null, h("div.card-head", null, h("h2", null, title), tools), content);
}

export function tile(label, figure, note, extra) {
  return h("div.tile", null, h("h2", null, label), h("strong", null, figure), h("p", null, note), extra);
}

/** `pairs` of name and value; those without a value are left out. */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value || value === 0);
  return h(
    "dl",
    null,
    given.map(([name, value]) => h("div", null, h("dt", null, name), h("dd", null, value))),
  );
}

const share = (number, scale) => `${scale > 0 ? (100 * Math.min(Math.max(number, 0), scale)) / scale : 0}%`;

/** The stretch of a bar between two amounts. */
export function stretch(kind, from, to, scale) {
  return h(`i.${kind}`, { style: `left:${share(from, scale)};width:${share(Math.min(to, scale) - from, scale)}` });
}

export function meter(used, total) {
  return h("span.meter", { "aria-hidden": true }, stretch("used", 0, used, total));
}

export function legend(entries) {
  return h(
    "p.legend",
    null,
    entries.map(([kind, caption]) => h("span", null, h(`i.${kind}`), caption)),
  );
}
