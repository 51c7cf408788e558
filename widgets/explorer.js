import { h, root } from "./dom.js";
import { takePlotly } from "./chart.js";
import { offlineModel } from "./offline.js";
import { renderResult } from "./result.js";

function control({ name, about, values, start, slider }, choose) {
  const readout = h("b", {}, values[start]);
  const buttons = values.map((value, at) => h("button", { "aria-pressed": String(at === start), onclick: () => chosen(at) }, value));
  function chosen(at) {
    readout.textContent = values[at];
    buttons.forEach((button, other) => button.setAttribute("aria-pressed", String(other === at)));
    choose(at);
  }
  const range = { type: "range", min: 0, max: values.length - 1, value: start, "aria-label": name };
  const input = slider ? [h("input", { ...range, oninput: (event) => chosen(event.target.valueAsNumber) }), readout] : buttons;
  return h("div.dk-control", { role: "group", "aria-label": name }, h("div", {}, h("b", {}, name), h("small", {}, about)), h("div.dk-chips", {}, input));
}

// Every result is already in the frame, so nothing here needs a kernel.
export function renderExplorer({ model, el }) {
  const { controls, cells } = model.get("frame");
  const places = controls.map(({ start }) => start);
  let wanted;
  const frame = () => {
    const cell = cells[places.join()];
    const names = Object.keys(cell.figures ?? {});
    const charts = (cell.charts ?? []).filter(([name]) => names.includes(name));
    return { ...cell, charts, phases: cell.phases?.filter((name) => names.includes(name)), chart: names.includes(wanted) ? wanted : names[0] };
  };
  const shown = offlineModel(frame, { chart: ({ name }) => (wanted = name) }, model);
  const choose = (rule) => (at) => {
    places[rule] = at;
    shown.redraw();
  };
  if (controls.length) el.append(root("dk-controls", controls.map((each, rule) => control(each, choose(rule)))));
  return renderResult({ model: shown, el });
}

export default { initialize: takePlotly, render: renderExplorer };
