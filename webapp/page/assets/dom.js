// Views describe what they show with `h`, and `patch` changes only what differs, so that focus, selection and scrolling
// survive each update. Text only ever becomes text nodes.

const SVG_TAGS = new Set(["svg", "path", "line"]);
const described = new WeakMap();

/** `name` is "tag.class.class". Children may be nested in lists; false, null and undefined leave a gap. */
export function h(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const all = [...classes, properties?.class].filter(Boolean).join(" ");
  return { tag, properties: { ...properties, class: all || null }, children: children.flat(Infinity) };
}

export function patch(parent, children) {
  children.forEach((child, index) => {
    let node = parent.childNodes[index];
    if (!node || node.localName !== child?.tag) {
      const fresh = create(child?.tag);
      if (node) node.replaceWith(fresh);
      else parent.append(fresh);
      node = fresh;
    }
    if (child?.tag) {
      setProperties(node, child.properties);
      patch(node, child.children);
    } else {
      const text = child === false ? "" : String(child ?? "");
      if (node.data !== text) node.data = text;
    }
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

function create(tag) {
  if (!tag) return document.createTextNode("");
  return SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
}

function setProperties(element, properties) {
  const before = described.get(element) ?? {};
  for (const name of Object.keys({ ...before, ...properties })) {
    const value = properties[name] ?? null;
    if (name.startsWith("on")) element[name] = value;
    else if (name === "value") element.value !== (value ?? "") && (element.value = value ?? "");
    else if (value === before[name]) continue;
    // The content security policy forbids the attribute, but not this.
    else if (name === "style") element.style.cssText = value ?? "";
    else if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
  described.set(element, properties);
}
