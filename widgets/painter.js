// A map's text, and beside it the same map to paint on. Painting changes single signs, so comments and spacing stay.
import { h } from "./dom.js";

const ALIKE = { "|": "-", "+": "-", "@": "A" };
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUWXYZ"];

// Each sign's place in the text, row by row.
function places(text) {
  let start = 0;
  const rows = text.split("\n").map((line) => {
    const found = [...line.split("#")[0].matchAll(/[^\s,;]/g)].map((match) => start + match.index);
    start += line.length + 1;
    return found;
  });
  return rows.filter((row) => row.length);
}

export function painter(name, text, brushes, memory, onchange) {
  const colours = Object.fromEntries(brushes.map(([sign, , colour]) => [sign, colour]));
  const kind = (sign) => (sign.toLowerCase() in colours ? sign.toLowerCase() : (ALIKE[sign] ?? (/[a-z]/i.test(sign) ? "A" : sign)));
  const style = (sign) => {
    const colour = colours[kind(sign)] ?? "#ff00aa";
    return `background: ${colour}; color: ${parseInt(colour.slice(3, 5), 16) > 180 ? "#1b1e25" : "#fff"}`;
  };
  const grid = h("div.dk-paint", { role: "img", "aria-label": `${name}, to paint on` });
  const area = h("textarea", { rows: 20, wrap: "off", spellcheck: "false", "aria-label": name, oninput: () => (draw(), onchange(area.value)) }, text);
  memory.brush ??= brushes[0][0];
  const key = brushes.map(([sign, words]) => h("button", { onclick: () => choose(sign) }, h("i", { style: style(sign) }, sign), words));
  function choose(sign) {
    memory.brush = sign;
    key.forEach((button, at) => button.setAttribute("aria-pressed", String(brushes[at][0] === sign)));
  }
  function draw() {
    const [text, rows] = [area.value, places(area.value)];
    grid.style.gridTemplateColumns = `repeat(${Math.max(1, ...rows.map((row) => row.length))}, minmax(9px, 30px))`;
    const cell = (at, x, y) => h("i", { "data-at": at, title: `Column ${x + 1}, row ${y + 1}`, style: `${style(text[at])}; grid-area: ${y + 1} / ${x + 1}` }, ".-|+~".includes(text[at]) ? "" : text[at]);
    grid.replaceChildren();
    rows.forEach((row, y) => grid.append(...row.map((at, x) => cell(at, x, y))));
  }
  function paint(event) {
    const cell = event.buttons === 1 && document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-at]");
    if (!cell || kind(area.value[cell.dataset.at]) === memory.brush) return;
    const [signs, all] = [area.value.split(""), places(area.value).flat()];
    const unused = LETTERS.find((letter) => !all.some((at) => signs[at].toUpperCase() === letter));
    for (const at of memory.brush === "$" ? all.filter((at) => signs[at] === "$") : []) signs[at] = "-"; // There is one shop.
    signs[cell.dataset.at] = memory.brush === "A" ? (unused ?? "@") : memory.brush;
    area.value = signs.join("");
    draw();
    onchange(area.value);
  }
  for (const name of ["pointerdown", "pointermove"]) grid.addEventListener(name, paint);
  choose(memory.brush);
  draw();
  return h("div.dk-painter", {}, h("div.dk-chips", { role: "group", "aria-label": "Paint with" }, key), grid, area);
}
