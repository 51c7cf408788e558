import { h, region, root, say, select, watch } from "./dom.js";
import { chart } from "./chart.js";

function render({ model, el }) {
  const send = (action, more) => model.send({ do: action, ...more });
  const [head, rows] = [h("thead"), h("tbody")];
  const [choice, plot] = [h("span"), h("div.dk-chart")];
  const [error, notice] = [h("div.dk-error", { role: "alert" }), h("div.dk-notice", { role: "status" })];
  const path = h("input", { type: "text", "aria-label": "History file" });
  const overwrite = h("input", { type: "checkbox" });
  const files = h(
    "div.dk-line",
    {},
    choice,
    path,
    h("button", { onclick: () => send("save", { path: path.value, overwrite: overwrite.checked }) }, "Save history"),
    h("button", { onclick: () => send("open", { path: path.value }) }, "Open history"),
    h("label.dk-hint", {}, overwrite, " Replace a file of that name"),
  );
  const list = h("div.dk-variants", {}, h("table", {}, head, rows));
  el.append(root("dk-history", error, notice, list, files, plot));

  // A row is made once and then updated, so that figures can arrive while a note is being typed.
  function row(at) {
    const box = (part, label) => h("input", { type: "text", placeholder: label, "aria-label": `${label} of variant ${at + 1}`, onchange: (event) => send("write", { at, part, words: event.target.value }) });
    const boxes = { name: box("name", "Name"), note: box("note", "Note") };
    const [change, bots, actions] = [h("b"), h("small.dk-bots"), h("td.dk-actions")];
    const node = h("tr", {}, h("th", {}, at + 1), h("td.dk-about", {}, change, bots, h("div", {}, boxes.name, boxes.note)), actions);
    const showActions = region(actions, ({ fits, current, baseline }) => fits ? [
      current ? h("small", {}, "Current") : h("button", { "aria-label": `Restore variant ${at + 1}`, onclick: () => send("restore", { at }) }, "Restore"),
      baseline ? h("small", {}, "Baseline") : h("button", { "aria-label": `Compare with variant ${at + 1}`, disabled: current, onclick: () => send("compare", { at }) }, "Compare with"),
    ] : h("small", {}, "The game no longer takes these rules"));
    rows.prepend(node);
    return ({ fits, current, baseline, ...data }) => {
      change.textContent = data.change;
      say(bots, data.bots && `Played by ${data.bots}`);
      for (const [part, input] of Object.entries(boxes)) if (input !== document.activeElement) input.value = input.title = data[part];
      node.querySelectorAll(".dk-figure").forEach((cell) => cell.remove());
      actions.before(...data.figures.map((figure) => h(`td.dk-figure${data.old ? ".dk-old" : ""}`, { title: data.source }, figure)));
      node.classList.toggle("dk-current", current);
      showActions({ fits, current, baseline });
    };
  }
  const shown = [];
  const showHead = region(head, (heads) => h("tr", {}, ["", "Rules", ...heads, ""].map((words) => h("th", {}, words))));
  const showChoice = region(choice, ({ metrics, metric }) => metric && select("Chart of", metrics, metric, (name) => send("metric", { name })));
  const showChart = chart(plot, model, (_, at) => send("restore", { at: Number(at) }));
  let file;
  return watch(model, ["frame", "error"], () => {
    const frame = model.get("frame");
    say(error, model.get("error"));
    say(notice, !model.get("error") && frame.notice);
    showHead(frame.heads);
    frame.rows.forEach((data, at) => (shown[at] ??= row(at))(data));
    showChoice({ metrics: frame.metrics, metric: frame.figure && frame.metric });
    showChart(frame.figure);
    if (frame.file !== file) path.value = file = frame.file;
  });
}

export default { render };
