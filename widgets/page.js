// Brings a shared page to life. Each part's data is in its element, as gzipped JSON in base 64.
import { chart } from "./chart.js";
import { renderExplorer } from "./explorer.js";
import { offlineModel } from "./offline.js";
import { renderPlayable, unzipped } from "./play.js";
import { followTheme } from "./theme.js";

const KINDS = {
  figure: (el, data) => chart(el, null, () => {})(data),
  replay: renderPlayable,
  explorer: (el, data) => renderExplorer({ model: offlineModel(() => data, {}), el }),
};

followTheme();

// Running plotly's script holds the page up for a second, so it waits until a chart needs it and the boards are painted.
async function unpackPlotly() {
  const source = await (await unzipped(document.getElementById("plotly").textContent)).text();
  await new Promise((resolve) => setTimeout(resolve, 300));
  new Function(source)();
  return window.Plotly;
}
let unpacked;
window.designkitPlotly = {
  asked: Infinity,
  get ready() {
    return (unpacked ??= unpackPlotly());
  },
};

// On a phone, a table of many columns becomes a list, with each cell under its heading.
for (const table of document.querySelectorAll("main table")) {
  const headings = [...(table.tHead?.rows[0]?.cells ?? [])].map((cell) => cell.textContent.trim());
  if (table.rows[0]?.cells.length < 4 || table.querySelector("[colspan], [rowspan]")) continue;
  table.classList.add("stacked");
  for (const row of table.querySelectorAll("tbody tr")) [...row.cells].forEach((cell, at) => headings[at] && (cell.dataset.heading = headings[at]));
}

for (const el of document.querySelectorAll("[data-part]")) {
  try {
    const data = await (await unzipped(el.dataset.packed)).json();
    el.replaceChildren();
    KINDS[el.dataset.part](el, data);
  } catch (error) {
    el.textContent = `This part cannot be shown: ${error.message}`;
  }
}
