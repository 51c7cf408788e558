// The tabs beside the board. Each takes its data and a way to send, and returns elements.
import { h, select } from "./dom.js";

const tinted = (colour) => colour && `--seat: ${colour}`;

function logTab(entries, send) {
  return entries.map((entry, at) => [
    entry.turn !== entries[at - 1]?.turn && h("div.dk-turn", {}, `Turn ${entry.turn}`),
    h(
      "button.dk-entry",
      { style: tinted(entry.colour), tabindex: -1, title: "Go back to here", onclick: () => send("go", { position: entry.id }) },
      entry.text,
      entry.lines.map((line) => h("small", {}, line)),
      entry.note && h("small.dk-pinned", {}, entry.note),
    ),
  ]);
}

function branchesTab(rows, send) {
  const lists = rows.map(() => h("ul"));
  const tree = h("ul.dk-tree");
  rows.forEach((row, at) => {
    const steps = `${row.ids.length} step${row.ids.length > 1 ? "s" : ""} from turn ${row.turn}`;
    const node = h(
      `button.dk-entry${row.taken ? ".dk-taken" : ""}`,
      { style: tinted(row.colour), "aria-current": row.here && "true", onclick: () => send("go", { position: row.ids.at(-1) }) },
      row.text,
      h("small", {}, [steps, row.ending, row.here && "you are here"].filter(Boolean).join(" · ")),
    );
    (lists[row.parent] ?? tree).append(h("li", {}, node, lists[at]));
  });
  return [tree, rows.length === 1 && h("p.dk-hint", {}, "Go back and play a different move to make a branch.")];
}

function pokeTab({ boxes, draws, forced }, send) {
  const edits = new Map();
  const draw = (box, within) => {
    const name = [...within, box.label].join(" ");
    if (box.parts) return h("fieldset", {}, h("legend", {}, box.label), box.parts.map((part) => draw(part, [name])));
    const edit = (value) => edits.set(box.path, value);
    const ticked = box.kind === "checkbox";
    const input = box.choices
      ? select(name, box.choices, box.value, edit)
      : h("input", {
          type: box.kind,
          step: box.kind === "number" && "any",
          "aria-label": name,
          [ticked ? "checked" : "value"]: box.value,
          oninput: (event) => edit(ticked ? event.target.checked : event.target.value),
        });
    return h(`label.dk-box-${box.kind}`, {}, h("span", {}, box.label), input);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    send("poke", { edits: [...edits] });
  };
  const options = [[null, "Left to chance"], ...(draws ?? []).map((value, index) => [index, value])];
  const chosen = forced.length && draws?.includes(forced[0]) ? draws.indexOf(forced[0]) : null;
  return [
    h("form.dk-poke", { onsubmit }, boxes.map((box) => draw(box, [])), h("div.dk-apply", {}, h("button.dk-primary", {}, "Apply poke"))),
    draws
      ? h("label.dk-row", {}, "Next random draw", select("Next random draw", options, chosen, (index) => send("force", { index })))
      : h("p.dk-hint", {}, "To poke hidden cards or force a draw, show everything, under Game."),
  ];
}

function gameTab({ seats, choices, view, file, rules }, send) {
  const path = h("input", { type: "text", value: file, "aria-label": "File name" });
  const overwrite = h("input", { type: "checkbox" });
  const note = h("input", { type: "text", placeholder: "A note on this position", "aria-label": "Note" });
  const views = [["auto", "What the human sees"], ["all", "Everything"], ...seats.map((seat, at) => [at, `What ${seat.name} sees`])];
  return [
    seats.map(({ name, colour, choice }, seat) =>
      h("label.dk-row", {}, h("span.dk-seat", { style: tinted(colour) }, name), select(name, choices, choice, (choice) => send("seat", { seat, choice }))),
    ),
    view != null && h("label.dk-row", {}, "Show", select("Show", views, view, (view) => send("view", { view }))),
    h("hr"),
    h("div.dk-row", {}, note, h("button", { onclick: () => send("pin", { note: note.value }) }, "Pin")),
    h("hr"),
    h(
      "div.dk-row",
      {},
      path,
      h("button", { onclick: () => send("save", { path: path.value, overwrite: overwrite.checked }) }, "Save"),
      h("button", { onclick: () => send("load", { path: path.value }) }, "Load"),
    ),
    h("label.dk-hint", {}, overwrite, " Replace a file of that name"),
    h("p.dk-hint", {}, rules),
  ];
}

export const TABS = { Log: logTab, Branches: branchesTab, Poke: pokeTab, Game: gameTab };
