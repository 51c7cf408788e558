// Builds elements without ever parsing text as HTML.
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

export const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export function select(label, options, chosen, onchange) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const changed = (event) => onchange(pairs[event.target.selectedIndex][0]);
  const items = pairs.map(([value, text]) => h("option", { selected: value === chosen }, text));
  return h("select", { "aria-label": label, onchange: changed }, items);
}

// Redraws a part only when its data has changed, and keeps the keyboard's place in it.
export function region(node, build) {
  let shown;
  const nameOf = (stop) => stop?.getAttribute("aria-label") ?? stop?.name;
  const stops = () => [...node.querySelectorAll("button, input, select")];
  return (data) => {
    const key = JSON.stringify(data ?? null);
    if (key === shown) return false;
    shown = key;
    const [place, name] = [stops().indexOf(document.activeElement), nameOf(document.activeElement)];
    const focused = node.contains(document.activeElement);
    node.replaceChildren(...present([build(data)]));
    const [now, namesakes] = [stops(), stops().filter((stop) => name && nameOf(stop) === name)];
    // A control may have come or gone before it, so its name counts for more than its place.
    if (focused && !now.length) node.tabIndex = -1;
    if (focused) ((namesakes.length === 1 ? namesakes[0] : now[place]) ?? now[0] ?? node).focus({ preventScroll: true });
    return true;
  };
}

// A meter with a Stop button, and a function that sets it. It keeps its place when idle, so nothing jumps.
export function progress(onstop) {
  const meter = h("progress", { max: 1, "aria-label": "Progress" });
  const node = h("div.dk-working", {}, meter, h("button", { onclick: onstop }, "Stop"));
  const show = (done) => {
    node.hidden = done === undefined;
    node.style.visibility = done == null ? "hidden" : "visible";
    meter.value = done ?? 0;
  };
  return [node, show];
}

export function say(node, text) {
  node.textContent = text ?? "";
  node.hidden = !text;
}

// JupyterLab would take keys such as Enter and the arrows for its own commands.
export function root(name, ...children) {
  const onkeydown = (event) => event.ctrlKey || event.metaKey || event.shiftKey || event.stopPropagation();
  return h(`div.dk.${name}.tex2jax_ignore.mathjax_ignore`, { "data-lm-suppress-shortcuts": true, onkeydown }, children);
}

// The second half of a double click or tap would land on whatever the first has put there, such as the next move.
export function ignoreDoubleClicks(node, isFree = () => false) {
  let last = { timeStamp: -Infinity };
  const onclick = (event) => {
    if (!event.detail || !event.target.closest("button, [data-click]") || isFree(event.target)) return;
    const isNear = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < 40;
    const isSoon = event.detail === 2 || event.timeStamp - last.timeStamp < (event.pointerType === "mouse" ? 300 : 500);
    if (isNear && isSoon) event.stopPropagation(), event.preventDefault();
    else last = event;
  };
  node.addEventListener("click", onclick, true);
  node.addEventListener("keydown", (event) => event.repeat && event.target.matches("button") && event.key === "Enter" && !isFree(event.target) && event.preventDefault(), true);
}

export function watch(model, names, listener) {
  for (const name of names) model.on(`change:${name}`, listener);
  listener();
  return () => names.forEach((name) => model.off(`change:${name}`, listener));
}
