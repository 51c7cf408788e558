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

const DARK = { "#fffdf8": "#1f232b", "#2b2f3a": "#e4e6eb", "#6b7180": "#a3a9b6", "#ebe6da": "#343945", "#565d6b": "#c5cad4" };

function themed(figure) {
  let text = JSON.stringify(figure);
  if (document.body.dataset.jpThemeLight !== "false") return JSON.parse(text);
  text = text.replace(/#[0-9a-f]{6}/g, (colour) => DARK[colour] ?? colour);
  const dark = JSON.parse(text);
  dark.layout.hoverlabel = figure.layout.hoverlabel;
  return dark;
}

// Returns a function that draws a figure in `node`, in place. `onpick` gets the data behind a clicked point.
export function chart(node, model, onpick) {
  let latest, drawn, listening;
  async function draw() {
    node.hidden = !latest;
    if (!latest) return;
    node.style.minHeight = `${latest.layout.height}px`;
    const library = await plotly(model);
    const figure = latest && themed(latest);
    const key = JSON.stringify([figure, node.clientWidth]);
    if (!figure || !node.clientWidth || key === drawn) return;
    drawn = key;
    figure.layout.width = node.clientWidth;
    await library.react(node, figure.data, figure.layout, { displaylogo: false, displayModeBar: false });
    if (listening) return;
    listening = true;
    node.on("plotly_click", (event) => event.points[0]?.customdata && onpick(...event.points[0].customdata));
  }
  new ResizeObserver(draw).observe(node);
  new MutationObserver(draw).observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  return (figure) => {
    latest = figure;
    draw();
  };
}
