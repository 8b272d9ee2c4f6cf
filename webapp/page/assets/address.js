// The address holds all that a link to a view needs: its path says what is shown, and its query how.

export function option(name, fallback = "") {
  return new URLSearchParams(location.search).get(name) ?? fallback;
}

/** Empty options are left out. */
export function href(path, options = {}) {
  const query = new URLSearchParams(Object.entries(options).filter(([, value]) => value)).toString();
  return query ? `${path}?${query}` : path;
}

export function setOptions(changes) {
  const options = { ...Object.fromEntries(new URLSearchParams(location.search)), ...changes };
  history.replaceState(null, "", href(location.pathname, options));
  redraw();
}

export function redraw() {
  dispatchEvent(new Event("redraw"));
}

export function queueHref(path) {
  const lens = { partition: option("partition"), resource: option("resource") };
  return href(`/cluster/queue/${encodeURIComponent(path)}`, lens);
}
