// Recent use of one resource in one partition, with demand stacked on it.

import { redraw } from "./address.js";
import { h } from "./dom.js";
import { amount, duration, timeOfDay } from "./words.js";

const SIZE = 1000;
/** How far across the chart the pointer is, from 0 to 1; null while it is elsewhere. */
let pointer = null;

function point(event) {
  const box = event.currentTarget.getBoundingClientRect();
  pointer = event.type === "pointerleave" ? null : (event.clientX - box.left) / box.width;
  redraw();
}

export function chart(history, { index, type }) {
  const samples = history.map(({ time, used, pending, total }) => ({
    time,
    used: used[index],
    wanted: used[index] + pending[index],
    total: total[index],
  }));
  const last = samples.at(-1);
  const span = Math.max(last.time - samples[0].time, 1);
  const highest = (name) => Math.max(...samples.map((sample) => sample[name]));
  // Demand can be many times the cluster, and would flatten everything else.
  const shownDemand = Math.min(highest("wanted"), 1.5 * highest("total") || Infinity);
  const top = 1.08 * Math.max(highest("used"), highest("total"), shownDemand, 1);
  const x = (sample) => SIZE * (1 - (last.time - sample.time) / span);
  const y = (number) => SIZE * (1 - Math.min(number / top, 1));
  const line = (name) => `M0 ${y(samples[0][name])}${samples.map((each) => `L${x(each)} ${y(each[name])}`).join("")}`;
  const area = (name) => `${line(name)}V${SIZE}H0Z`;

  const at = (pointer !== null && samples.find((sample) => x(sample) >= pointer * SIZE)) || last;
  const reading = `${amount(at.used, type)} used, ${amount(at.wanted - at.used, type)} more wanted`;
  const picture = h(
    "svg",
    { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: "none", role: "img", "aria-label": reading },
    h("path.wanted-area", { d: area("wanted") }),
    h("path.used-area", { d: area("used") }),
    h("path.used-line", { d: line("used") }),
    h("path.total-line", { d: line("total") }),
    pointer !== null && h("line", { x1: x(at), x2: x(at), y2: SIZE }),
  );
  const totalLabel = h("span", { style: `top:${(100 * y(last.total)) / SIZE}%` }, amount(last.total, type));
  return h(
    "figure.chart",
    null,
    h("div.plot", { onpointermove: point, onpointerleave: point }, picture, totalLabel),
    h(
      "figcaption",
      null,
      h("span", null, `${duration(span)} ago`),
      h("b", null, `${at === last ? "Now" : timeOfDay(at.time)}: ${reading}`),
    ),
  );
}
