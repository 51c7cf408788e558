import { h, ignoreDoubleClicks, progress, region, root, say, select, watch } from "./dom.js";
import { chart } from "./chart.js";
import { invitePanel } from "./invite.js";
import { link } from "./link.js";
import { withMenus } from "./poke.js";
import { TABS } from "./side.js";
import { viewer } from "./viewer.js";

const SPEEDS = [[1200, "Slow"], [550, "Normal"], [150, "Fast"], [0, "Flat out"]];
export const NARROW = 600;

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
  return [node, (svg) => svg !== shown && ((node.innerHTML = (shown = svg) ?? ""), true)];
}

// A line that says what the move under the pointer, or with the keyboard's focus, can lead to.
function glanceView(model, drawn) {
  const isOff = Boolean(model.offline || model.isAPhone);
  const node = h("div.dk-glance", { "aria-live": "polite", hidden: isOff });
  let timer, asked = 0, pointed;
  const clear = () => {
    clearTimeout(timer);
    [asked, pointed, node.textContent] = [asked + 1, null, ""];
  };
  const point = (event) => {
    const part = event.target.closest?.("[data-click], [data-move]");
    if (part === pointed || isOff) return;
    clear();
    pointed = part;
    const written = part?.dataset.click && JSON.parse(part.dataset.click).moves;
    const move = written?.length === 1 ? { written: written[0] } : part?.dataset.move && { index: Number(part.dataset.move) };
    if (move) timer = setTimeout(() => model.send({ do: "glance", on: drawn(), asked, ...move }), 350);
  };
  const hear = (message) => message.asked === asked && (node.textContent = node.title = message.glance);
  return { node, clear, point, hear };
}

export function renderTable({ model, el }) {
  let frame, timer, scrubbing, wanted, editing, opening;
  let delay = SPEEDS[1][0];
  const runsTheTable = !model.offline && !model.isAPhone;
  const table = root("dk-table");
  const memory = { opened: new Map(), jot: (note) => model.send({ do: "jot", note }) };
  const [silence, post, unlink] = link(model, (gone) => table.classList.toggle("dk-gone", gone));
  const send = (action, more) => post({ do: action, ...more });
  const sendOnce = (action, more) => send(action, { on: frame.drawn, ...more });
  const button = (label, title, onclick) => h("button", { title, onclick }, label);

  const parts = ["head", "moves", "tabs", "pane", "chips", "chart", "marks", "curtain", "banner", "banner"];
  const [head, moves, tabs, side, lenses, plot, marks, curtain, offer, pinned] = parts.map((name) => h(`div.dk-${name}`));
  const [board, showMarkup] = boardView(send, sendOnce);
  const [viewport, zoom, fit] = viewer(board, table);
  const showBoard = () => showMarkup((table.clientWidth && table.clientWidth < NARROW && frame.narrow) || frame.board) && fit();
  new ResizeObserver(() => requestAnimationFrame(showBoard)).observe(table);
  const glance = glanceView(model, () => frame.drawn);
  for (const name of ["pointerover", "focusin"]) table.addEventListener(name, glance.point);
  table.addEventListener("pointerdown", glance.clear);
  const [working, showProgress] = progress(() => send("stop"));
  const error = h("div.dk-error", { role: "alert" });
  const notice = h("div.dk-notice", { role: "status" });
  const undo = button(model.offline ? "Back" : "Undo", "Take back the last move or poke", () => send("undo"));
  const redo = button(model.offline ? "Next" : "Redo", "Go forward again", () => send("redo"));
  const step = button("Step", "Let a bot make the next decision", () => sendOnce("step"));
  const play = button("Play", "Let the bots play on", () => send("play", { playing: !frame.running }));
  const count = h("span.dk-count");
  const slider = h("input", { type: "range", min: 0, "aria-label": "Timeline" });
  const speed = select("Speed", SPEEDS, delay, (chosen) => ((delay = chosen), frame.live && send("pace", { seconds: delay / 1000 })));
  const [invitations, showInvitation] = invitePanel(send);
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

  const timeline = h("div.dk-timeline", {}, marks, slider);
  const transport = h("div.dk-transport", {}, !model.isAPhone && [undo, redo, runsTheTable && step, play, speed, timeline, count], zoom);
  const stage = h("div.dk-stage", {}, h("div.dk-main", {}, viewport, curtain), h("div.dk-side", {}, h("div", {}, tabs, side)));
  table.append(invitations, head, silence, offer, error, notice, pinned, stage, h("div.dk-dock", {}, transport, moves, glance.node), lenses, working, plot);
  el.append(table);
  if (!model.offline) ignoreDoubleClicks(table, (target) => target.closest(".dk-zoom"));

  const showHead = region(head, (data) => [
    h("span.dk-seat", { style: data.colour && `--seat: ${data.colour}` }, data.who),
    h("span.dk-prompt", { "aria-live": "polite" }, h("b", {}, `Turn ${data.turn}. `), data.where && h("b.dk-where", {}, `${data.where} `), data.prompt),
    data.overlays?.length > 0 && select("Overlay", [["", "No overlay"], ...data.overlays], data.overlay, (overlay) => send("overlay", { overlay })),
    data.earlier && button("Previous game", "Back to the game that was here before", () => send("back")),
    runsTheTable && button("New game", "Deal again", () => send("new")),
    data.live === false && button("Invite", "Let friends join from their phones", () => send("invite")),
  ]);
  const showMoves = region(moves, (labels) => labels.map((label, index) => h("button", { "data-move": String(index), onclick: () => sendOnce("choose", { index }) }, label)));
  const showTabs = region(tabs, (chosen) =>
    Object.keys(model.tabs ?? TABS)
      .slice(0, model.offline ? 2 : undefined)
      .map((tab) => h("button", { "aria-pressed": String(tab === chosen), onclick: () => send("tab", { tab }) }, tab)),
  );
  const showSide = region(side, ({ tab, data }) => data && (model.tabs ?? TABS)[tab](data, send, memory));
  const showMarks = region(marks, ({ notes, last }) =>
    notes.map(({ at, id, note }) =>
      h("button", { style: `left: ${(100 * at) / (last || 1)}%`, title: note, "aria-label": `Go to the note: ${note}`, onclick: () => send("go", { position: id }) }),
    ),
  );
  const showOffer = region(offer, (words) => words && [
    h("span.dk-notice", {}, words),
    h("button.dk-primary", { onclick: () => send("recover") }, "Recover it"),
    button("Not now", "It stays under Game", () => send("dismiss")),
  ]);
  const edit = () => {
    editing = true;
    send("tab", { tab: "Game" });
  };
  const showPinned = region(pinned, (words) => words && [
    h("span.dk-notice.dk-pinned", {}, words),
    !model.offline && [runsTheTable && button("Edit", "Change this note", edit), button("Remove", "Take this note away", () => send("unpin"))],
  ]);
  const showCurtain = region(curtain, ({ seat, colour }) => {
    if (!seat) return;
    // It sleeps at first, so that no tap that was meant for the last seat's board can press it.
    const uncover = h("button", { style: `--seat: ${colour}`, disabled: true, onclick: () => send("uncover") }, `I am ${seat}. Show my view`);
    setTimeout(() => (uncover.disabled = false), 700);
    return [h("b", {}, `${seat}'s turn`), h("p", {}, "The board is covered while the screen changes hands."), uncover];
  });
  const scrolled = {};
  function showPane() {
    const [was, fromEnd] = [side.dataset.tab, side.scrollHeight - side.scrollTop];
    scrolled[was] = side.scrollTop;
    const last = frame.tab === "Log" && frame.side?.at(-1).id;
    if (showSide({ tab: frame.tab, data: frame.tab === "Poke" && frame.side ? withMenus(frame.side, model.get("_menus")) : frame.side })) {
      const keepsPlace = was === "Log" && String(last) === side.dataset.last;
      side.scrollTop = frame.tab === "Log" ? side.scrollHeight - (keepsPlace ? fromEnd : 0) : (scrolled[frame.tab] ?? 0);
    }
    Object.assign(side.dataset, { tab: frame.tab, last });
    const box = editing && side.querySelector("[aria-label=Note]");
    if (box) box.focus(), box.setSelectionRange(box.value.length, box.value.length);
    editing = false;
  }
  const showLenses = region(lenses, ({ names, chosen }) =>
    names.map((name) => h("button", { "aria-pressed": String(name === chosen), onclick: () => send("lens", { name: (opening = name === chosen ? null : name) }) }, name)),
  );
  const showChart = chart(plot, model, (_, picked) => sendOnce("pick", { picked }));

  // The log is first filled before it has a height to scroll in.
  new ResizeObserver(() => frame.tab === "Log" && (side.scrollTop = side.scrollHeight)).observe(side);
  const onMessage = (message) => {
    if (message.reveal) table.scrollIntoView({ behavior: "smooth", block: "start" });
    else if (message.invitation) showInvitation(message.invitation);
    else glance.hear(message);
  };
  model.on("msg:custom", onMessage);
  const unwatchError = watch(model, ["error"], () => {
    say(error, model.get("error"));
    if (table.contains(document.activeElement) || model.isInAPage) error.scrollIntoView({ block: "nearest" });
  });
  const unwatch = watch(model, ["frame"], () => {
    const fresh = frame?.drawn !== model.get("frame").drawn;
    frame = model.get("frame");
    const { who, where, colour, turn, prompt, overlays, overlay, earlier, live } = frame;
    showHead({ who, where, colour, turn, prompt, overlays, overlay, earlier, live });
    if (live && invitations.hidden) model.send({ do: "invitation" });
    invitations.hidden = !live;
    // While bots play or the curtain is down, what is below must not jump about.
    const holds = frame.running || frame.curtain;
    moves.classList.toggle("dk-held", Boolean(holds));
    moves.style.minHeight = holds ? `${Math.max(30, moves.offsetHeight)}px` : "";
    curtain.style.minHeight = frame.curtain && viewport.offsetHeight ? `${viewport.offsetHeight}px` : curtain.style.minHeight;
    [curtain.hidden, viewport.hidden] = [!frame.curtain, Boolean(frame.curtain)];
    showCurtain({ seat: frame.curtain, colour });
    showBoard();
    showMoves(frame.moves ?? []);
    moves.hidden = Boolean(model.offline);
    showTabs(frame.tab);
    showPane();
    showMarks({ notes: frame.marks, last: frame.marks.length && frame.timeline.length - 1 });
    showLenses({ names: frame.lenses ?? [], chosen: frame.lens });
    showProgress(frame.progress);
    showChart(frame.figure);
    if (opening === frame.lens && frame.figure) {
      opening = null;
      setTimeout(() => plot.scrollIntoView({ block: "nearest" }), 60);
    }
    say(notice, frame.notice);
    showOffer(frame.offer);
    showPinned(frame.note);
    undo.disabled = frame.at === 0;
    redo.disabled = frame.at === frame.timeline.length - 1;
    step.disabled = !frame.colour || Boolean(frame.curtain);
    play.textContent = frame.running ? "Pause" : "Play";
    count.textContent = `${frame.at} / ${frame.timeline.length - 1}`;
    slider.max = frame.timeline.length - 1;
    if (wanted == null) slider.value = frame.at;
    table.dataset.drawn = frame.drawn;
    if (!fresh) return;
    glance.clear();
    scrubbing = false;
    scrub();
    clearTimeout(timer);
    const beats = board.querySelector("[data-lingers]") ? 3 : frame.board?.includes("<animate") ? 2 : 1;
    // A live table paces its own bots, so that they play on with this tab closed.
    if (frame.running && !live) timer = setTimeout(() => sendOnce("tick"), beats * delay);
  });
  return () => {
    clearTimeout(timer);
    model.off("msg:custom", onMessage);
    unlink();
    unwatch();
    unwatchError();
  };
}

export default { render: renderTable };
