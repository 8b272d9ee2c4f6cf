// Keys beyond Tab and Enter: "/" to search, up and down through a table's rows, left and right to fold a queue.

const firstLink = (row) => row?.querySelector("a");

function targetOf(key, focused) {
  const row = focused.closest("tbody tr");
  const typing = focused.matches("input");
  if (key === "/" && !typing) return document.querySelector("main input");
  if (key === "ArrowDown" && row) return firstLink(row.nextElementSibling);
  if (key === "ArrowDown" && (typing || focused.matches("body, main"))) return document.querySelector("tbody a");
  if (key === "ArrowUp" && row) return firstLink(row.previousElementSibling) ?? document.querySelector("main input");
  return null;
}

export function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const focused = document.activeElement;
  const expanded = { ArrowLeft: "true", ArrowRight: "false" }[event.key];
  const fold = expanded && focused.closest("tbody tr")?.querySelector(`[aria-expanded="${expanded}"]`);
  const target = targetOf(event.key, focused);
  if (fold) fold.click();
  else if (target) target.focus();
  else return;
  event.preventDefault();
}
