// The Poke tab. What is typed waits in `memory` until it is applied; adding or removing a part asks Python for a new form.
import { h, select } from "./dom.js";

const OTHER = "Other…";
const FOLDED_FROM = 7;

function boxInput(box, name, value, onchange) {
  const ticked = box.kind === "checkbox";
  const input = (shown) =>
    h("input", {
      type: box.choices ? "text" : box.kind,
      step: box.kind === "number" && "any",
      "aria-label": name,
      [ticked ? "checked" : "value"]: shown,
      oninput: (event) => onchange(ticked ? event.target.checked : event.target.value),
    });
  if (!box.choices?.includes(value)) return input(value);
  const menu = select(name, box.others ? [...box.choices, OTHER] : box.choices, value, (choice) => {
    if (choice !== OTHER) return onchange(choice);
    const typed = input("");
    menu.replaceWith(typed);
    onchange("");
    typed.focus();
  });
  return menu;
}

export function withMenus(tab, menus) {
  const filled = (box) => box && { ...box, choices: box.choices ?? menus[box.menu], parts: box.parts?.map(filled), add: filled(box.add) };
  return { ...tab, boxes: tab.boxes.map(filled) };
}

const remover = (name, onclick) => h("button.dk-remove", { type: "button", title: "Remove", "aria-label": `Remove ${name}`, onclick }, "×");
const adder = (name, onclick) => h("button.dk-add", { type: "button", "aria-label": `Add to ${name}`, onclick }, "+ Add");

export function pokeTab({ boxes, form: shape, drafted, draws, about, forced }, send, memory) {
  if (memory.shape !== shape) Object.assign(memory, { shape, edits: new Map() });
  const { edits, opened, added } = memory;
  memory.added = null;
  const edit = (box, value) => edits.set(String(box.path), [box.path, value]);
  const valueOf = (box) => edits.get(String(box.path))?.[1] ?? box.value;
  const reshape = (box, change) => send("draft", { edits: [...edits.values(), [box.path, change]] });

  // A long group is built only when it is opened.
  function group(box, name, count, fill, isNew) {
    const body = h("div.dk-boxes");
    const counted = (box.add || box.several) && h("small", {}, ` (${count})`);
    const remove = (event) => (event.preventDefault(), reshape(box, { remove: true }));
    const open = isNew || (opened.get(name) ?? (!box.removable && (count < FOLDED_FROM || !(box.add || box.several))));
    const node = h("details", { open }, h("summary", {}, h("span", {}, box.label, counted), box.removable && remover(name, remove)), body);
    node.addEventListener("toggle", () => {
      opened.set(name, node.open);
      if (node.open && !body.firstChild) fill(body);
    });
    if (open) fill(body);
    return node;
  }

  function list(box, name, body) {
    const items = [...valueOf(box)];
    const changed = (redraw) => {
      edit(box, items);
      if (redraw) list(box, name, body);
    };
    const row = (item, at) => {
      const input = boxInput(box, `${name} ${at + 1}`, item, (value) => changed(((items[at] = value), false)));
      return h(`div.dk-item.dk-item-${box.kind}`, {}, h("small", {}, at + 1), input, remover(`${name} ${at + 1}`, () => changed(items.splice(at, 1))));
    };
    const first = box.choices?.[0] ?? (box.kind === "number" ? "0" : "");
    body.replaceChildren(...items.map(row), adder(name, () => changed(items.push(first))));
    body.previousSibling.querySelector("small").textContent = ` (${items.length})`;
  }

  function addition(box, name) {
    let key = box.add.value;
    const add = () => {
      memory.added = name;
      reshape(box, { add: key ?? null });
    };
    const keyBox = box.add.kind && boxInput(box.add, `New in ${name}`, key, (value) => (key = value));
    return h("div.dk-item", {}, keyBox, adder(name, add));
  }

  function draw(box, within, isNew) {
    const name = `${within} ${box.label}`.trim();
    const inner = (part) => draw(part, name, name === added && part === box.parts.at(-1));
    if (box.several) return group(box, name, valueOf(box).length, (body) => list(box, name, body), isNew);
    if (box.parts) return group(box, name, box.parts.length, (body) => body.append(...box.parts.map(inner), box.add ? addition(box, name) : ""), isNew);
    const input = box.kind === "hidden" ? h("i", {}, box.value) : boxInput(box, name, valueOf(box), (value) => edit(box, value));
    const remove = box.removable && remover(name, () => reshape(box, { remove: true }));
    return h(`div.dk-box.dk-box-${box.kind}`, {}, h("label", {}, h("span", {}, box.label), input), remove);
  }

  const onsubmit = (event) => {
    event.preventDefault();
    send("poke", { edits: [...edits.values()] });
  };
  const discard = () => {
    edits.clear();
    form.firstChild.replaceChildren(...boxes.map((box) => draw(box, "")));
    if (drafted) send("draft", { edits: null });
  };
  const buttons = h("div.dk-apply", {}, h("button.dk-primary", {}, "Apply poke"), h("button", { type: "button", onclick: discard }, "Discard"));
  const form = h("form.dk-poke", { onsubmit, novalidate: true }, h("div.dk-boxes", {}, boxes.map((box) => draw(box, ""))), buttons);
  return [draws ? nextDraw(draws, about, forced, send) : h("p.dk-hint", {}, "To poke what is hidden or force a draw, show Everything, under Game."), form];
}

function nextDraw(draws, about, forced, send) {
  const options = [[null, "Left to chance"], ...draws.map((value, index) => [index, value])];
  const waiting = forced.length > 0 && (forced.length > 1 || !draws.includes(forced[0]));
  if (waiting) options.push(["waiting", forced.join(", then ")]);
  const chosen = waiting ? "waiting" : forced.length ? draws.indexOf(forced[0]) : null;
  const menu = select("Next random draw", options, chosen, (index) => index !== "waiting" && send("force", { index }));
  const hint = forced.length ? `${about} A draw that cannot give ${forced[0]} leaves it for the next that can.` : about;
  return [options.length > 1 && h("label.dk-row.dk-stack", {}, "Next random draw", menu), h("p.dk-hint", {}, hint), h("hr")];
}
