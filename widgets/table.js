import { h, progress, region, root, say, select, watch } from "./dom.js";
import { chart } from "./chart.js";
import { TABS } from "./side.js";

const SPEEDS = [[1200, "Slow"], [550, "Normal"], [150, "Fast"], [0, "Flat out"]];

function boardView(send, sendOnce) {
  const node = h("div.dk-board");
  let shown;
  const reveal = (event) => {
    const name = event.type === "pointerover" && event.target.closest("[data-shows]")?.dataset.shows;
    for (const part of node.querySelectorAll("[data-preview]"))
      part.setAttribute("visibility", part.dataset.preview === name ? "visible" : "hidden");
  };
  node.addEventListener("pointerover", reveal);
  node.addEventListener("pointerleave", reveal);
  node.addEventListener("click", (event) => {
    const part = event.target.closest("[data-click]");
    if (!part) return;
    const { moves, poke, focus } = JSON.parse(part.dataset.click);
    if (moves) sendOnce("move", { moves });
    else if (poke) sendOnce("set", { fields: poke });
    else send("focus", { focus });
  });
  // The markup is drawn by the game's own code, which escapes its text.
  return [node, (svg) => svg !== shown && (node.innerHTML = (shown = svg) ?? "")];
}

export function renderTable({ model, el }) {
  let frame, timer, scrubbing, wanted;
  let delay = SPEEDS[1][0];
  const send = (action, more) => model.send({ do: action, ...more });
  const sendOnce = (action, more) => send(action, { on: frame.drawn, ...more });
  const button = (label, title, onclick) => h("button", { title, onclick }, label);

  const [head, moves, tabs, side, lenses, plot] = ["head", "moves", "tabs", "pane", "chips", "chart"].map((name) => h(`div.dk-${name}`));
  const [board, showBoard] = boardView(send, sendOnce);
  const [working, showProgress] = progress(() => send("stop"));
  const error = h("div.dk-error", { role: "alert" });
  const notice = h("div.dk-notice", { role: "status" });
  const note = h("div.dk-notice.dk-pinned");
  const undo = button(model.offline ? "Back" : "Undo", "Take back the last move or poke", () => send("undo"));
  const redo = button(model.offline ? "Next" : "Redo", "Go forward again", () => send("redo"));
  const step = button("Step", "Let a bot make the next decision", () => sendOnce("step"));
  const play = button("Play", "Let the bots play on", () => send("play", { playing: !frame.running }));
  const count = h("span.dk-count");
  const slider = h("input", { type: "range", min: 0, "aria-label": "Timeline" });
  const speed = select("Speed", SPEEDS, delay, (chosen) => (delay = chosen));
  moves.tabIndex = -1;
  moves.setAttribute("role", "group");
  moves.setAttribute("aria-label", "Legal moves");

  // While one position is being drawn, only the latest that the slider has reached is remembered.
  const scrub = () => {
    if (scrubbing || wanted == null) return;
    const position = frame.timeline[wanted];
    [scrubbing, wanted] = [true, null];
    send("go", { position });
  };
  slider.addEventListener("input", () => {
    wanted = slider.valueAsNumber;
    scrub();
  });

  const transport = h("div.dk-transport", {}, undo, redo, !model.offline && step, play, speed, slider, count);
  const stage = h("div.dk-stage", {}, h("div.dk-main", {}, board), h("div.dk-side", {}, h("div", {}, tabs, side)));
  const table = root("dk-table", head, error, notice, note, stage, transport, moves, lenses, working, plot);
  el.append(table);

  const showHead = region(head, (data) => [
    h("span.dk-seat", { style: data.colour && `--seat: ${data.colour}` }, data.who),
    h("span.dk-prompt", { "aria-live": "polite" }, h("b", {}, `Turn ${data.turn}. `), data.prompt),
    data.overlays?.length > 0 && select("Overlay", [["", "No overlay"], ...data.overlays], data.overlay, (overlay) => send("overlay", { overlay })),
    data.earlier && button("Previous game", "Back to the game that was here before", () => send("back")),
    !model.offline && button("New game", "Deal again", () => send("new")),
  ]);
  const showMoves = region(moves, (labels) => labels.map((label, index) => h("button", { onclick: () => sendOnce("choose", { index }) }, label)));
  const showTabs = region(tabs, (chosen) =>
    Object.keys(TABS)
      .slice(0, model.offline ? 2 : undefined)
      .map((tab) => h("button", { "aria-pressed": String(tab === chosen), onclick: () => send("tab", { tab }) }, tab)),
  );
  const showSide = region(side, ({ tab, data }) => data && TABS[tab](data, send));
  const showLenses = region(lenses, ({ names, chosen }) =>
    names.map((name) => h("button", { "aria-pressed": String(name === chosen), onclick: () => send("lens", { name: name === chosen ? null : name }) }, name)),
  );
  const showChart = chart(plot, model, (_, picked) => send("pick", { picked }));

  // The log is first filled before it has a height to scroll in.
  new ResizeObserver(() => frame.tab === "Log" && (side.scrollTop = side.scrollHeight)).observe(side);
  const onMessage = (message) => message.reveal && table.scrollIntoView({ behavior: "smooth", block: "start" });
  model.on("msg:custom", onMessage);
  const unwatchError = watch(model, ["error"], () => say(error, model.get("error")));
  const unwatch = watch(model, ["frame"], () => {
    const fresh = frame?.drawn !== model.get("frame").drawn;
    frame = model.get("frame");
    const { who, colour, turn, prompt, overlays, overlay, earlier } = frame;
    showHead({ who, colour, turn, prompt, overlays, overlay, earlier });
    showBoard(frame.board);
    showMoves(frame.moves ?? []);
    moves.hidden = Boolean(model.offline);
    moves.style.minHeight = `${Math.max(30, moves.offsetHeight)}px`; // What is below must not jump about.
    showTabs(frame.tab);
    if (showSide({ tab: frame.tab, data: frame.side }) && frame.tab === "Log") side.scrollTop = side.scrollHeight;
    showLenses({ names: frame.lenses ?? [], chosen: frame.lens });
    showProgress(frame.progress);
    showChart(frame.figure);
    say(notice, frame.notice);
    say(note, frame.note);
    undo.disabled = frame.at === 0;
    redo.disabled = frame.at === frame.timeline.length - 1;
    step.disabled = !frame.colour;
    play.textContent = frame.running ? "Pause" : "Play";
    count.textContent = `${frame.at} / ${frame.timeline.length - 1}`;
    slider.max = frame.timeline.length - 1;
    if (wanted == null) slider.value = frame.at;
    table.dataset.drawn = frame.drawn;
    if (!fresh) return;
    scrubbing = false;
    scrub();
    clearTimeout(timer);
    if (frame.running) timer = setTimeout(() => sendOnce("tick"), frame.board?.includes("<animate") ? 2 * delay : delay);
  });
  return () => {
    clearTimeout(timer);
    model.off("msg:custom", onMessage);
    unwatch();
    unwatchError();
  };
}

export default { render: renderTable };
