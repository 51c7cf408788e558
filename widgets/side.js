// The tabs beside the board. Each takes its data, a way to send and what it remembers, and returns elements.
import { h, select } from "./dom.js";
import { pokeTab } from "./poke.js";

const tinted = (colour) => colour && `--seat: ${colour}`;

function logLine({ id, colour, text, lines, note }, send) {
  return h(
    "button.dk-entry",
    { style: tinted(colour), tabindex: -1, title: "Go back to here", onclick: () => send("go", { position: id }) },
    text,
    lines.map((line) => h("small", {}, line)),
    note && h("small.dk-pinned", {}, note),
  );
}

function stepsOf({ id, steps }, send, { opened }) {
  const ontoggle = (event) => opened.set(id, event.target.open);
  const lines = steps.map((step) => logLine({ ...step, text: step.text.replace(/^Seat \d+: /, "") }, send));
  return h("details.dk-steps", { open: opened.get(id), ontoggle }, h("summary", { style: tinted(steps[0].colour) }, `${steps.length} steps`), lines);
}

function logTab(entries, send, memory) {
  return [
    entries[0].id > 0 && h("button.dk-earlier", { onclick: () => send("earlier") }, "Show earlier steps"),
    entries.map((entry, at) => [
      entry.turn !== entries[at - 1]?.turn && h("div.dk-turn", {}, `Turn ${entry.turn}`),
      logLine(entry, send),
      entry.steps && stepsOf(entry, send, memory),
    ]),
  ];
}

function branchesTab(rows, send) {
  const lists = rows.map(() => h("ul"));
  const tree = h("ul.dk-tree");
  rows.forEach((row, at) => {
    const count = row.ids.length - (row.id === 0);
    const steps = `${count} step${count === 1 ? "" : "s"} from turn ${row.turn}`;
    const node = h(
      `button.dk-entry${row.taken ? ".dk-taken" : ""}`,
      { style: tinted(row.colour), "aria-current": row.here && "true", onclick: () => send("go", { position: row.ids.at(-1) }) },
      row.text,
      h("small", {}, [steps, row.ending, row.here && "you are here"].filter(Boolean).join(" · ")),
    );
    const notes = row.notes.map(({ id, turn, note }) =>
      h("button.dk-entry", { style: tinted(row.colour), onclick: () => send("go", { position: id }) }, h("small.dk-pinned", {}, `Turn ${turn}: ${note}`)),
    );
    (lists[row.parent] ?? tree).append(h("li", {}, node, notes, lists[at]));
  });
  return [tree, rows.length === 1 && h("p.dk-hint", {}, "Go back and play a different move to make a branch.")];
}

function otherGames(title, games, verb, onclick) {
  const row = ([key, about]) => h("div.dk-row", {}, h("small", {}, about), h("button", { onclick: () => onclick(key) }, verb));
  return games.length > 0 && h("details", {}, h("summary", {}, `${title} (${games.length})`), games.map(row));
}

function gameTab({ seats, choices, view, note, box: noteBox, readers, file, rules, games, copies }, send, memory) {
  // What is being typed outlives a redrawing, until the table has something newer to put there.
  const box = (name, value, edition, ontype, more) => {
    if (memory[name]?.over !== value || memory[name].edition !== edition) memory[name] = { over: value, edition, text: value };
    return h("input", { type: "text", value: memory[name].text, "aria-label": name, oninput: (event) => ontype((memory[name].text = event.target.value)), ...more });
  };
  const path = box("File name", file, 0, () => {});
  const words = box("Note", note, noteBox, memory.jot, { disabled: noteBox == null, placeholder: view == null ? "A note on this position" : `A note, which ${readers}` });
  const overwrite = h("input", { type: "checkbox" });
  const pin = (event) => (event.preventDefault(), send("pin", { note: words.value }));
  const views = [["auto", "The player's view"], ["all", "Everything"], ...seats.map((seat, at) => [at, `${seat.name}'s view`])];
  return [
    seats.map(({ name, colour, choice }, seat) =>
      h("label.dk-row", {}, h("span.dk-seat", { style: tinted(colour) }, name), select(name, choices, choice, (choice) => send("seat", { seat, choice }))),
    ),
    view != null && h("label.dk-row", {}, "Show", select("Show", views, view, (view) => send("view", { view }))),
    h("hr"),
    h("form.dk-row", { onsubmit: pin }, words, h("button", {}, "Pin")),
    file != null && [
      h("hr"),
      h("div.dk-row", {}, path),
      h(
        "div.dk-row",
        {},
        h("button", { onclick: () => send("save", { path: path.value, overwrite: overwrite.checked }) }, "Save"),
        h("button", { onclick: () => send("load", { path: path.value }) }, "Load"),
        h("label.dk-hint.dk-tick", {}, overwrite, "Replace a file of that name"),
      ),
    ],
    otherGames("Earlier at this table", [...games.entries()].reverse(), "Open", (index) => send("back", { index })),
    otherGames("Kept for recovery", copies ?? [], "Recover", (name) => send("recover", { name })),
    h("p.dk-hint", {}, rules),
  ];
}

export function rulesTab({ words, controls }, send) {
  const control = ({ name, title, about, choices, between, step, value, sent }) => {
    const change = (text) => send("rule", { name, text });
    const onchange = (event) => change(event.target.value);
    const bounds = !choices && between && Number.isFinite(Number(value)) && { min: between[0], max: between[1], step };
    const input = choices ? select(title, choices, value, change) : h("input", { type: bounds ? "number" : "text", ...bounds, value, "aria-label": title, onchange });
    const fine = step === 1 ? 1 : (between?.[1] - between?.[0]) / 100;
    const slider = bounds && h("input.dk-slide", { type: "range", name, ...bounds, step: fine, value, tabindex: -1, "aria-hidden": "true", onchange, oninput: (event) => (input.value = event.target.value) });
    return [h("div.dk-row.dk-house", {}, h("b", {}, title), input), slider, h("p.dk-hint", {}, value !== sent && h("b.dk-moved", {}, `Was ${sent}. `), about)];
  };
  const isChanged = controls.some(({ value, sent }) => value !== sent);
  const reset = isChanged && h("button", { onclick: () => send("sent_rules") }, "Put the rules back");
  return [words.map((step) => h("p", {}, step)), controls.length > 0 && h("h4", {}, "Try another rule"), reset, controls.map(control)];
}

export const TABS = { Log: logTab, Branches: branchesTab, Poke: pokeTab, Game: gameTab };
