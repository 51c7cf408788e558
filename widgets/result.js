import { h, progress, region, root, say, select, watch } from "./dom.js";
import { chart, takePlotly } from "./chart.js";

export function renderResult({ model, el }) {
  const send = (action, more) => model.send({ do: action, ...more });
  const [working, showProgress] = progress(() => send("stop"));
  const error = h("div.dk-error", { role: "alert" });
  const failure = h("button", { onclick: () => send("failure") }, "Open that game at the table");
  const [verdict, names, plot, figures] = ["verdict", "chips", "chart", "figures"].map((name) => h(`div.dk-${name}`));
  const hint = h("p.dk-hint", {}, "Click a bar or dot to open one of its games at the table.");
  const details = h("details", {}, h("summary", {}, "All the figures"), figures);
  const phases = h("div.dk-chips.dk-phases");
  const body = h("div.dk-findings", {}, verdict, names, phases, plot, hint, details);
  el.append(root("dk-result", working, error, failure, body));

  let isUnfolded = false;
  const line = ({ text, severity, example, offer, advice, at }) => {
    const [game, side] = example ?? [];
    const buttons = [
      offer && h("button.dk-open.dk-primary", { onclick: () => send("use", { line: at }) }, "Use this change"),
      advice && h("button.dk-open", { onclick: () => send("advice", { line: at }) }, advice),
      game != null && h("button.dk-open", { onclick: () => send("open", { game, side }) }, "Open a game"),
    ];
    return severity ? h(`p.dk-finding.dk-${severity}`, {}, h("b", {}, `${severity[0].toUpperCase()}${severity.slice(1)} priority: `), text, buttons) : h("p", {}, text, buttons);
  };
  const showVerdict = region(verdict, ({ lines, empty }) => {
    const numbered = lines.map((each, at) => ({ ...each, at }));
    const folded = numbered.filter((each) => each.folded);
    const ontoggle = (event) => (isUnfolded = event.target.open);
    return [
      empty && h("div.dk-hint", {}, empty),
      numbered.filter((each) => !each.folded).map(line),
      folded.length > 0 && h("details.dk-more", { open: isUnfolded, ontoggle }, h("summary", {}, `${folded.length} more findings`), folded.map(line)),
    ];
  });
  const chip = (name, label, pressed) => h("button", { "aria-pressed": String(pressed), onclick: () => send("chart", { name }) }, label);
  const showNames = region(names, ({ charts, minor, chosen }) => {
    const listed = charts.filter(([name]) => minor.includes(name));
    return charts.length > 1 && [
      charts.map(([name, label]) => !minor.includes(name) && chip(name, label, name === chosen)),
      listed.length > 0 && select("More charts", [["", "More…"], ...listed], chosen, (name) => name && send("chart", { name })),
    ];
  });
  const showPhases = region(phases, ({ base, chosen }) =>
    base && Object.entries({ Before: `${base} before`, After: base, Difference: `${base} difference` }).map(([label, name]) => chip(name, label, name === chosen)),
  );
  const showFigures = region(figures, (rows) =>
    h("table", {}, rows.map((row, at) => h("tr", {}, row.map((cell) => h(at ? "td" : "th", {}, cell))))),
  );
  const showChart = chart(plot, model, (game, side) => game != null && send("open", { game, side }));

  return watch(model, ["frame", "error"], () => {
    const frame = model.get("frame");
    showProgress(frame.progress);
    say(error, model.get("error"));
    failure.hidden = !frame.failed;
    body.classList.toggle("dk-stale", Boolean(frame.stale));
    details.hidden = !(frame.table?.length > 1);
    const hasGames = frame.figures?.[frame.chart]?.data.some((trace) => trace.customdata?.flat(2).some(Number.isInteger));
    hint.hidden = !hasGames || Boolean(model.offline);
    showVerdict({ lines: frame.verdict, empty: frame.empty });
    const base = frame.phases?.includes(frame.chart) ? frame.chart.replace(/ \w+$/, "") : frame.chart;
    showNames({ charts: frame.charts ?? [], minor: frame.minor ?? [], chosen: base });
    showPhases({ base: frame.phases?.includes(`${base} before`) && base, chosen: frame.chart });
    showFigures(frame.table ?? []);
    showChart(frame.figures?.[frame.chart]);
  });
}

export default { initialize: takePlotly, render: renderResult };
