// Tables show a page of rows at a time, so that drawing them takes no longer on a large cluster than on a small one.

import { option, setOptions } from "./address.js";
import { h } from "./dom.js";
import { count } from "./words.js";

const PAGE_ROWS = 100;
const collator = new Intl.Collator("en", { numeric: true });

/**
 * A column has a `title` and `cell(row)`. It may have a `class`, and `key(row)` to sort by, which `id` names in the
 * address. `sort` is the order to begin with, with "-" before it for descending.
 */
export function table({ columns, rows, sort, empty, rowClass }) {
  if (rows.length === 0) return h("p.empty", null, empty);
  const order = sort && option("sort", sort);
  const shown = sorted(rows, columns, order).slice(0, Number(option("rows")) || PAGE_ROWS);
  const cells = (row) => columns.map((column) => h("td", { class: column.class }, column.cell(row)));
  return h(
    "div.table",
    null,
    h(
      "table",
      null,
      h(
        "thead",
        null,
        h(
          "tr",
          null,
          columns.map((column) => heading(column, order)),
        ),
      ),
      h(
        "tbody",
        null,
        shown.map((row) => h("tr", { class: rowClass?.(row) }, cells(row))),
      ),
    ),
    shown.length < rows.length && more(shown.length, rows.length),
  );
}

function sorted(rows, columns, order) {
  const key = order && columns.find((column) => column.id === order.replace(/^-/, ""))?.key;
  if (!key) return rows;
  const sign = order.startsWith("-") ? -1 : 1;
  const compare = typeof key(rows[0]) === "string" ? collator.compare : (left, right) => left - right;
  return rows.toSorted((left, right) => sign * compare(key(left), key(right)));
}

function heading(column, order) {
  if (!order || !column.key) return h("th", { class: column.class, scope: "col" }, column.title);
  const direction = { [column.id]: "ascending", [`-${column.id}`]: "descending" }[order];
  const descends = direction ? direction === "ascending" : column.class === "number";
  const onclick = () => setOptions({ sort: descends ? `-${column.id}` : column.id });
  const button = h("button", { type: "button", onclick }, column.title);
  return h("th", { class: column.class, scope: "col", "aria-sort": direction }, button);
}

function more(shown, total) {
  const button = h(
    "button",
    { type: "button", onclick: () => setOptions({ rows: shown + 2 * PAGE_ROWS }) },
    "Show more",
  );
  return h("p.more", null, `${count(shown)} of ${count(total)} `, button);
}
