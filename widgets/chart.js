import { h } from "./dom.js";
import { drawing } from "./drawing.js";

// One copy of plotly serves every widget on the page. It comes from the kernel, and is kept in no saved notebook.
function sharedPlotly() {
  const shared = (window.designkitPlotly ??= {});
  shared.ready ??= new Promise((resolve) => (shared.resolve = resolve));
  return shared;
}

async function loadPlotly(source) {
  const shared = sharedPlotly();
  const wrapped = ["const module = {exports: {}}, exports = module.exports;\n", source, "\nexport default module.exports;"];
  const address = URL.createObjectURL(new Blob(wrapped, { type: "text/javascript" }));
  shared.library ??= (await import(address)).default;
  URL.revokeObjectURL(address);
  shared.resolve?.(shared.library);
}

// A kernel's first chart brings it unasked.
export function takePlotly({ model }) {
  const take = () => {
    if (!model.get("_plotly")?.byteLength) return;
    sharedPlotly().asked = Date.now();
    loadPlotly(model.get("_plotly"));
    model.send({ do: "has_plotly" });
  };
  model.on("change:_plotly", take);
  take();
}

function plotly(model) {
  const shared = sharedPlotly();
  if (shared.library || shared.asked > Date.now() - 3000) return shared.ready;
  shared.asked = Date.now();
  const arrived = (message, buffers) => {
    if (!message.plotly) return;
    model.off("msg:custom", arrived);
    loadPlotly(buffers[0]);
  };
  model.on("msg:custom", arrived);
  model.send({ do: "plotly" });
  return shared.ready;
}

const isDark = () => document.body.dataset.jpThemeLight === "false" || document.body.classList.contains("vscode-dark");

// Our own figures name the colours that give way in the dark. A board keeps its own.
function themed(figure) {
  const meta = figure.layout?.meta;
  const swaps = isDark() && (!meta?.drawing || meta.drawing.diagram) && meta?.dark;
  const text = JSON.stringify(figure);
  if (!swaps) return JSON.parse(text);
  const dark = JSON.parse(text.replace(/#[0-9a-f]{6}/g, (colour) => swaps[colour] ?? colour));
  if (figure.layout.hoverlabel) dark.layout.hoverlabel = figure.layout.hoverlabel;
  return dark;
}

// Our own figures carry their heading as text too. As HTML it wraps, which plotly's titles cannot.
function withoutHeading({ data, layout = {}, frames }) {
  const { title, subtitle, head, wide } = layout.meta ?? {};
  if (!head) return { data, frames, layout: { height: 450, ...layout } };
  const rest = { title: null, height: layout.height - head, margin: { ...layout.margin, t: layout.margin.t - head + 10, l: 40, r: 16 } };
  return { data, layout: { ...layout, ...rest }, title, subtitle, wide, isOurs: true };
}

const unescaped = (text = "") => new DOMParser().parseFromString(text, "text/html").body.textContent;

// On a phone, a map is fitted to the width, and long names beside a chart are wrapped.
function narrowed(figure, width) {
  const { layout } = figure;
  if (figure.isOurs && layout.yaxis?.scaleanchor) {
    const t = layout.margin.t * 2; // The legend takes more rows.
    Object.assign(layout, { width, height: t + width * 0.8, margin: { t, l: 4, r: 4, b: 8 } });
    for (const { marker, line, textfont } of figure.data) {
      if (Array.isArray(marker?.size)) marker.size = marker.size.map((size) => size / 2);
      if (line?.width > 1) line.width /= 2;
      if (textfont) textfont.size = 9;
    }
  }
  const names = figure.data.flatMap((trace) => (Array.isArray(trace.y) ? trace.y.filter((y) => typeof y === "string") : []));
  const wrapped = (name) => name.replaceAll("<br>", " ").replace(/(.{1,18})(?: +|$)/g, "$1<br>").replace(/<br>$/, "");
  if (!figure.isOurs || !names.some((name) => name.length > 18)) return;
  const tickvals = [...new Set(names)];
  figure.layout.yaxis = { ...figure.layout.yaxis, tickmode: "array", tickvals, ticktext: tickvals.map(wrapped), tickfont: { size: 10 } };
}

// In a Workbench, the height that is left on screen under the verdict, unless that is too little to be of use.
function roomFor(part) {
  const pane = part.closest(".dk-result, .dk-history")?.closest(".dk-screens > .widget-tab-contents");
  const room = pane && pane.getBoundingClientRect().bottom - part.getBoundingClientRect().top - pane.scrollTop - 8;
  return room > 230 ? Math.floor(room / 10) * 10 : Infinity;
}

// Returns a function that draws a figure in `node`, in place. `onpick` gets the data behind a clicked point.
export function chart(node, model, onpick) {
  let latest, drawn, listening;
  const [heading, canvas] = [h("div.dk-heading"), h("div")];
  const plotted = h("div.dk-canvas", {}, canvas);
  const [sketched, showDrawing] = drawing(model);
  node.append(heading, plotted, sketched);
  const entitle = ({ title, subtitle }) => {
    heading.hidden = !title && !subtitle;
    heading.replaceChildren(h("b", {}, unescaped(title)), h("small", {}, unescaped(subtitle)));
  };
  async function draw() {
    node.hidden = !latest;
    if (!latest) return;
    const isDrawn = () => Boolean(latest?.layout?.meta?.drawing);
    [plotted.hidden, sketched.hidden] = [isDrawn(), !isDrawn()];
    if (isDrawn()) {
      const { meta } = themed(latest).layout;
      drawn = null;
      entitle(meta);
      showDrawing(meta.drawing);
      const room = roomFor(sketched.querySelector(".dk-picture"));
      return sketched.style.setProperty("--room", room < Infinity ? `${Math.max(300, room)}px` : "");
    }
    const library = await plotly(model?.link ?? model);
    const figure = latest && !isDrawn() && withoutHeading(themed(latest));
    if (!figure || !node.clientWidth) return;
    entitle(figure);
    const isAList = figure.data.some((trace) => trace.y?.length > 12 && typeof trace.y[0] === "string");
    const least = figure.layout.yaxis?.scaleanchor ? 480 : 0; // A map's labels would meet.
    if (!isAList) figure.layout.height = Math.min(figure.layout.height, Math.max(least, roomFor(plotted)));
    const key = JSON.stringify([figure, node.clientWidth]);
    if (key === drawn) return;
    drawn = key;
    figure.layout.width = Math.max(node.clientWidth, figure.wide ? 560 : 0);
    if (node.clientWidth < 480) narrowed(figure, node.clientWidth);
    if (matchMedia("(pointer: coarse)").matches) figure.layout.dragmode = false; // A finger on a chart scrolls the page.
    await library.react(canvas, { data: figure.data, layout: figure.layout, frames: figure.frames, config: { displaylogo: false, displayModeBar: false } });
    if (listening) return;
    listening = true;
    canvas.on("plotly_click", (event) => Array.isArray(event.points[0]?.customdata) && onpick(...event.points[0].customdata));
  }
  new ResizeObserver(draw).observe(node);
  new MutationObserver(draw).observe(document.body, { attributeFilter: ["data-jp-theme-light", "class"] });
  return (figure) => {
    latest = figure;
    draw();
  };
}
