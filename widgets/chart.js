import { h } from "./dom.js";

// One copy of plotly serves every widget on the page. It comes from the kernel by message, so it is in no
// widget's state and no saved notebook.
function plotly(model) {
  const shared = (window.designkitPlotly ??= {});
  shared.ready ??= new Promise((resolve) => (shared.resolve = resolve));
  if (shared.library || shared.asked > Date.now() - 3000) return shared.ready;
  shared.asked = Date.now();
  const arrived = async (message, buffers) => {
    if (!message.plotly) return;
    model.off("msg:custom", arrived);
    const wrapped = ["const module = {exports: {}}, exports = module.exports;\n", buffers[0], "\nexport default module.exports;"];
    const address = URL.createObjectURL(new Blob(wrapped, { type: "text/javascript" }));
    shared.library ??= (await import(address)).default;
    URL.revokeObjectURL(address);
    shared.resolve(shared.library);
  };
  model.on("msg:custom", arrived);
  model.send({ do: "plotly" });
  return shared.ready;
}

const DARK = { "#fffdf8": "#1f232b", "#2b2f3a": "#e4e6eb", "#6b7180": "#a3a9b6", "#ebe6da": "#343945", "#565d6b": "#c5cad4", "#cfd3da": "#4a505c" };

function themed(figure) {
  let text = JSON.stringify(figure);
  if (document.body.dataset.jpThemeLight !== "false") return JSON.parse(text);
  text = text.replace(/#[0-9a-f]{6}/g, (colour) => DARK[colour] ?? colour);
  const dark = JSON.parse(text);
  if (figure.layout?.hoverlabel) dark.layout.hoverlabel = figure.layout.hoverlabel;
  return dark;
}

// Our own figures carry their heading as text too. As HTML it wraps, which plotly's titles cannot.
function withoutHeading({ data, layout = {} }) {
  const { title, subtitle, head, wide } = layout.meta ?? {};
  if (!head) return { data, layout: { height: 450, ...layout } };
  const rest = { title: null, height: layout.height - head, margin: { ...layout.margin, t: layout.margin.t - head + 10, l: 40, r: 16 } };
  return { data, layout: { ...layout, ...rest }, title, subtitle, wide };
}

const unescaped = (text = "") => new DOMParser().parseFromString(text, "text/html").body.textContent;

// On a phone, a map is fitted to the width, and long names beside a chart are wrapped.
function narrowed(figure, width) {
  const { layout } = figure;
  if (figure.title && layout.yaxis?.scaleanchor) {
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
  if (!figure.title || !names.some((name) => name.length > 18)) return;
  const tickvals = [...new Set(names)];
  figure.layout.yaxis = { ...figure.layout.yaxis, tickmode: "array", tickvals, ticktext: tickvals.map(wrapped), tickfont: { size: 10 } };
}

// Returns a function that draws a figure in `node`, in place. `onpick` gets the data behind a clicked point.
export function chart(node, model, onpick) {
  let latest, drawn, listening;
  const [heading, canvas] = [h("div.dk-heading"), h("div")];
  node.append(heading, h("div.dk-canvas", {}, canvas));
  async function draw() {
    node.hidden = !latest;
    if (!latest) return;
    const library = await plotly(model?.link ?? model);
    const figure = latest && withoutHeading(themed(latest));
    const key = JSON.stringify([figure, node.clientWidth]);
    if (!figure || !node.clientWidth || key === drawn) return;
    drawn = key;
    heading.hidden = !figure.title;
    heading.replaceChildren(h("b", {}, unescaped(figure.title)), h("small", {}, unescaped(figure.subtitle)));
    figure.layout.width = Math.max(node.clientWidth, figure.wide ? 560 : 0);
    if (node.clientWidth < 480) narrowed(figure, node.clientWidth);
    if (matchMedia("(pointer: coarse)").matches) figure.layout.dragmode = false; // A finger on a chart scrolls the page.
    await library.react(canvas, figure.data, figure.layout, { displaylogo: false, displayModeBar: false });
    if (listening) return;
    listening = true;
    canvas.on("plotly_click", (event) => Array.isArray(event.points[0]?.customdata) && onpick(...event.points[0].customdata));
  }
  new ResizeObserver(draw).observe(node);
  new MutationObserver(draw).observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  return (figure) => {
    latest = figure;
    draw();
  };
}
