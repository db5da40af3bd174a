// Everything from the input reaches the page through these, as text nodes and never as markup.

const BANKS = ["vector", "scalar", "predicate"];
const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child !== null && child !== undefined) node.append(child);
  return node;
}

const element = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const shape = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Unlike `replaceChildren(...nodes)`, this takes any number of them. The focus passes to the new node with the same
// `data-key`, or else to the nearest pane.
function show(parent, nodes) {
  const focused = parent !== document.activeElement && parent.contains(document.activeElement) && document.activeElement;
  parent.replaceChildren();
  fill(parent, {}, nodes);
  if (focused) {
    const heir = parent.querySelector(`[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`);
    (heir ?? parent.closest("[tabindex]"))?.focus({ preventScroll: true });
  }
}

// A listener that runs the action of the pressed key.
const onKeys = (actions) => (event) => {
  if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  actions[event.key](event);
};

const link = (words, click, attributes = {}) => element("button", { class: "link", click, ...attributes }, words);

function scrollToShow(pane, top, height) {
  if (top < pane.scrollTop + height || top + 2 * height > pane.scrollTop + pane.clientHeight) {
    const isNear = Math.abs(top - pane.scrollTop - pane.clientHeight / 2) < pane.clientHeight / 2 + height;
    const nudged = top < pane.scrollTop + height ? top - height : top + 2 * height - pane.clientHeight;
    pane.scrollTop = isNear ? nudged : top - pane.clientHeight / 2;
  }
}

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
