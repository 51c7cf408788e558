import { h, region, root, say, watch } from "./dom.js";
import { chart } from "./chart.js";

function render({ model, el }) {
  const send = (action, more) => model.send({ do: action, ...more });
  const meter = h("progress", { max: 1, "aria-label": "Progress" });
  const working = h("div.dk-working", {}, meter, h("button", { onclick: () => send("stop") }, "Stop"));
  const error = h("div.dk-error", { role: "alert" });
  const failure = h("button", { onclick: () => send("failure") }, "Open that game at the table");
  const [verdict, names, plot, figures] = ["verdict", "chips", "chart", "figures"].map((name) => h(`div.dk-${name}`));
  const hint = h("p.dk-hint", {}, "Click a bar or dot to open one of its games at the table.");
  const details = h("details", {}, h("summary", {}, "All the figures"), figures);
  const body = h("div.dk-findings", {}, verdict, names, plot, hint, details);
  el.append(root("dk-result", working, error, failure, body));

  const showVerdict = region(verdict, (lines) => lines.map((line) => h("p", {}, line)));
  const showNames = region(names, ({ charts, chosen }) =>
    charts.map(([name, label]) => h("button", { "aria-pressed": String(name === chosen), onclick: () => send("chart", { name }) }, label)),
  );
  const showFigures = region(figures, (rows) =>
    h("table", {}, rows.map((row, at) => h("tr", {}, row.map((cell) => h(at ? "td" : "th", {}, cell))))),
  );
  const showChart = chart(plot, model, (game, side) => game != null && send("open", { game, side }));

  return watch(model, ["frame", "error"], () => {
    const frame = model.get("frame");
    working.style.visibility = frame.progress == null ? "hidden" : "visible";
    meter.value = frame.progress ?? 0;
    say(error, model.get("error"));
    failure.hidden = !frame.failed;
    body.classList.toggle("dk-stale", Boolean(frame.stale));
    details.hidden = !frame.table;
    hint.hidden = !frame.figure || Boolean(model.offline);
    showVerdict(frame.verdict);
    showNames({ charts: frame.charts ?? [], chosen: frame.chart });
    showFigures(frame.table ?? []);
    showChart(frame.figure);
  });
}

export default { render };
