import { h, present, root, say, watch } from "./dom.js";

const PAGE = 50;

function render({ model, el }) {
  let tables = {};
  let chosen, page = 0;
  const edits = {};
  // An edited table's rows keep the numbers that they have in the sheet.
  const numbers = {};
  const send = (action, more) => model.send({ do: action, ...more });
  const [names, sheet, pager] = ["chips", "sheet", "line"].map((name) => h(`div.dk-${name}`));
  const error = h("div.dk-error", { role: "alert" });
  const notice = h("div.dk-notice", { role: "status" });
  const summary = h("div.dk-hint.dk-summary");
  const cautions = h("div.dk-caution", { role: "note" });
  const path = h("input", { type: "text", "aria-label": "Table file" });
  const overwrite = h("input", { type: "checkbox" });
  const actions = h(
    "div.dk-line",
    {},
    h("button.dk-primary", { onclick: () => send("apply", { edits, numbers }) }, "Apply edits"),
    path,
    h("button", { onclick: () => send("save", { edits, numbers, name: chosen, path: path.value, overwrite: overwrite.checked }) }, "Save table"),
    h("button", { onclick: () => send("load", { name: chosen, path: path.value }) }, "Load table"),
    h("label.dk-hint", {}, overwrite, " Replace a file of that name"),
  );
  el.append(root("dk-editor", names, error, notice, summary, cautions, sheet, pager, actions));

  // The kernel has to know of edits that it has not been sent, so that a reload asks before dropping them.
  let reported = "[]";
  function report() {
    const names = Object.keys(edits);
    if (JSON.stringify(names) !== reported) send("editing", { names });
    reported = JSON.stringify(names);
  }
  function edit(value) {
    edits[chosen] = value;
    report();
    return value;
  }
  function editable() {
    if (edits[chosen]) return edits[chosen];
    numbers[chosen] = [...tables[chosen].numbers];
    return edit(structuredClone(tables[chosen].rows));
  }
  function removeRow(at) {
    editable().splice(at, 1);
    numbers[chosen].splice(at, 1);
  }
  function addRow(header) {
    page = Math.floor((editable().push(header.map(() => "")) - 1) / PAGE);
    numbers[chosen].push(Math.max(numbers[chosen].at(-1) ?? 1, tables[chosen].numbers.at(-1)) + 1);
  }
  const content = (table) => JSON.stringify([table?.header, table?.rows, table?.text]);
  const then = (change) => () => {
    change();
    draw();
  };

  function grid({ header, rows: saved }) {
    const rows = edits[chosen] ?? saved;
    const shown = edits[chosen] ? numbers[chosen] : tables[chosen].numbers;
    page = Math.min(page, Math.max(0, Math.ceil(rows.length / PAGE) - 1));
    const widths = header.map((name, column) => Math.min(40, Math.max(name.length, ...rows.slice(0, 200).map((row) => row[column].length))));
    const body = rows.slice(page * PAGE, (page + 1) * PAGE).map((row, offset) => {
      const at = page * PAGE + offset;
      const cells = row.map((value, column) => {
        const oninput = (event) => (editable()[at][column] = event.target.value);
        return h("td", {}, h("input", { value, size: widths[column] + 1, "aria-label": `${header[column]}, row ${shown[at]}`, oninput }));
      });
      const remove = h("button", { title: `Remove row ${shown[at]}`, onclick: then(() => removeRow(at)) }, "×");
      return h("tr", {}, h("th", {}, shown[at]), cells, h("td", {}, remove));
    });
    const add = then(() => addRow(header));
    pager.replaceChildren(
      ...present([
        h("button", { onclick: add }, "Add a row"),
        page > 0 && h("button", { onclick: then(() => page--) }, "Earlier rows"),
        (page + 1) * PAGE < rows.length && h("button", { onclick: then(() => page++) }, "Later rows"),
      ]),
    );
    return h("table", {}, h("tr", {}, h("th"), header.map((name) => h("th", {}, name))), body);
  }

  function choose(name) {
    [chosen, page, path.value] = [name, 0, tables[name].file];
  }

  function describe() {
    say(summary, tables[chosen]?.summary?.join("\n"));
    say(cautions, tables[chosen]?.cautions?.join("\n"));
  }

  function draw() {
    if (!Object.keys(tables).length) return;
    if (!tables[chosen]) choose(Object.keys(tables)[0]);
    const chip = (name) => h("button", { "aria-pressed": String(name === chosen), onclick: then(() => choose(name)) }, name);
    names.replaceChildren(...Object.keys(tables).map(chip));
    pager.replaceChildren();
    describe();
    const { rows, text } = tables[chosen];
    const oninput = (event) => edit(event.target.value);
    sheet.replaceChildren(rows ? grid(tables[chosen]) : h("textarea", { rows: 20, wrap: "off", "aria-label": chosen, oninput }, edits[chosen] ?? text));
  }

  return watch(model, ["frame", "error"], () => {
    const frame = model.get("frame");
    const changed = Object.keys({ ...tables, ...frame.tables }).filter((name) => content(tables[name]) !== content(frame.tables[name]));
    for (const name of Object.keys(edits)) if (changed.includes(name) || JSON.stringify(edits[name]) === JSON.stringify(tables[name].rows ?? tables[name].text)) delete edits[name];
    tables = frame.tables;
    report();
    say(error, model.get("error"));
    say(notice, !model.get("error") && frame.notice);
    // Drawing again would take the cursor from someone who is typing.
    if (changed.length || !sheet.contains(document.activeElement)) draw();
    else describe();
  });
}

export default { render };
