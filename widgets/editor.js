import { h, present, root, say, watch } from "./dom.js";
import { draftOf, dropDraft, keepDraft } from "./drafts.js";
import { painter } from "./painter.js";

const PAGE = 50;

function render({ model, el }) {
  let tables = {};
  let chosen, settled, page = 0;
  const memory = {};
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
  const preview = h("div.dk-preview", { "aria-label": "The card being edited" });
  const overwrite = h("input", { type: "checkbox" });
  const waiting = h("div.dk-caution", { role: "note" });
  const discard = h("button", { onclick: () => (drop(chosen), draw()) }, "Discard edits");
  const leftOver = h("div.dk-line");
  const actions = h(
    "div.dk-line",
    {},
    h("button.dk-primary", { onclick: () => send("apply", { edits, numbers }) }, "Apply edits"),
    discard,
    path,
    h("button", { onclick: () => send("save", { edits, numbers, name: chosen, path: path.value, overwrite: overwrite.checked }) }, "Save table"),
    h("button", { onclick: () => send("load", { name: chosen, path: path.value }) }, "Load table"),
    h("label.dk-hint", {}, overwrite, " Replace a file of that name"),
  );
  el.append(root("dk-editor", names, error, notice, leftOver, summary, cautions, h("div.dk-beside", {}, sheet, preview), pager, waiting, actions));

  // The kernel has to know of edits that it has not been sent, so that a reload asks before dropping them.
  let reported = "[]";
  function report() {
    const names = Object.keys(edits);
    if (JSON.stringify(names) !== reported) send("editing", { names });
    reported = JSON.stringify(names);
    say(waiting, names.length > 0 && `Edits to ${names.join(" and ")} are not in the game until you apply them.`);
    discard.hidden = !(chosen in edits);
    if (chosen in edits) keepDraft(chosen, tables[chosen], { edit: edits[chosen], numbers: numbers[chosen] });
    offerDraft();
  }
  function drop(name) {
    delete edits[name];
    dropDraft(name, tables[name]);
  }
  // It is offered and not put back unasked, since the table may have changed since.
  function offerDraft() {
    const draft = tables[chosen] && !(chosen in edits) && draftOf(chosen, tables[chosen]);
    leftOver.hidden = !draft;
    if (!draft) return;
    leftOver.replaceChildren(
      h("span.dk-caution", { role: "note" }, `Earlier edits to ${chosen} were never applied.`),
      h("button", { onclick: then(() => ([edits[chosen], numbers[chosen]] = [draft.edit, draft.numbers])) }, "Bring them back"),
      h("button", { onclick: then(() => drop(chosen)) }, "Forget them"),
    );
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

  let pause;
  function look(at) {
    const [table, name] = [tables[chosen], chosen];
    clearTimeout(pause);
    preview.hidden = !table.has_faces;
    const cells = (edits[name] ?? table.rows)?.[at];
    if (table.has_faces && cells) pause = setTimeout(() => send("preview", { name, cells, number: (edits[name] ? numbers[name] : table.numbers)[at] }), 120);
  }

  function grid({ header, rows: saved }) {
    const rows = edits[chosen] ?? saved;
    const shown = edits[chosen] ? numbers[chosen] : tables[chosen].numbers;
    page = Math.min(page, Math.max(0, Math.ceil(rows.length / PAGE) - 1));
    const widths = header.map((name, column) => Math.min(40, Math.max(name.length, ...rows.slice(0, 200).map((row) => row[column].length))));
    const body = rows.slice(page * PAGE, (page + 1) * PAGE).map((row, offset) => {
      const at = page * PAGE + offset;
      const cells = row.map((value, column) => {
        const applied = saved[tables[chosen].numbers.indexOf(shown[at])]?.[column];
        const oninput = ({ target }) => {
          target.classList.toggle("dk-unapplied", (editable()[at][column] = target.value) !== applied);
          report();
        };
        const mark = value !== applied ? ".dk-unapplied" : tables[chosen].unusual.includes(`${shown[at]} ${column}`) ? ".dk-unusual" : "";
        return h("td", {}, h(`input${mark}`, { value, style: `width: ${widths[column] + 3}ch`, "aria-label": `${header[column]}, row ${shown[at]}`, oninput }));
      });
      const remove = h("button", { title: `Remove row ${shown[at]}`, onclick: then(() => removeRow(at)) }, "×");
      const follow = () => look(at);
      return h("tr", { onfocusin: follow, oninput: follow }, h("th", {}, shown[at]), cells, h("td", {}, remove));
    });
    const add = () => {
      addRow(header);
      draw();
      sheet.querySelector("tr:last-child input").focus();
    };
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
    report();
    const { rows, text, brushes } = tables[chosen];
    look(page * PAGE);
    if (brushes) return sheet.replaceChildren(painter(chosen, edits[chosen] ?? text, brushes, memory, edit));
    const oninput = (event) => edit(event.target.value);
    sheet.replaceChildren(rows ? grid(tables[chosen]) : h("textarea", { rows: 20, wrap: "off", "aria-label": chosen, oninput }, edits[chosen] ?? text));
  }

  model.on("msg:custom", ({ show }) => show in tables && (choose(show), draw()));
  // The markup is the toolkit's own, with the designer's words escaped.
  model.on("msg:custom", ({ preview: svg, words }) => svg != null && (svg ? (preview.innerHTML = svg) : preview.replaceChildren(h("p.dk-hint", {}, words))));
  return watch(model, ["frame", "error"], () => {
    const frame = model.get("frame");
    const changed = Object.keys({ ...tables, ...frame.tables }).filter((name) => content(tables[name]) !== content(frame.tables[name]));
    // Edits outlast a change that comes from elsewhere, such as an undo, while they still fit the columns.
    const isSettled = (name) => (frame.settled !== settled && changed.includes(name)) || String(tables[name].header) !== String(frame.tables[name]?.header);
    const isAsApplied = (name) => JSON.stringify(edits[name]) === JSON.stringify(frame.tables[name].rows ?? frame.tables[name].text);
    for (const name of Object.keys(edits)) if (isSettled(name) || isAsApplied(name) || (frame.settled !== settled && frame.applied.includes(name))) drop(name);
    settled = frame.settled;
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
