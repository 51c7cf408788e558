// A replay with a button that turns it into the real game, and a way to send that game back.
import { diary } from "./diary.js";
import { h, ignoreDoubleClicks, root, say } from "./dom.js";
import { questionFields } from "./questions.js";
import { replayModel } from "./replay.js";
import { renderResult } from "./result.js";
import { rulesTab, TABS } from "./side.js";
import { renderTable } from "./table.js";

export async function unzipped(text) {
  const binary = atob(text), bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

// The comparison's side of the worker. It asks for more games, a stretch at a time, until there are enough.
function comparisonModel(post) {
  const [values, listeners] = [{ error: "", frame: null }, new Set()];
  let waiting = 0;
  const model = {
    get: (name) => (name === "frame" ? (values.frame ?? { verdict: [] }) : values[name]),
    on: (event, listener) => event === "change:frame" && listeners.add(listener),
    off: (event, listener) => listeners.delete(listener),
    isIdle: () => !values.frame,
    send(message) {
      if (message.do === "open") return post(message), model.onopen();
      waiting++;
      post({ ...message, to: "result" });
    },
    carryOn: () => waiting || model.send({ do: "more" }),
    hear({ more, ...news }) {
      waiting--;
      Object.assign(values, news);
      if ("frame" in news) listeners.forEach((listener) => listener());
      if (more) model.carryOn();
    },
  };
  return model;
}

const UNKEPT = "This browser is not keeping your games, so send them back before you close the page.";
const hasGames = (file) => JSON.parse(file).games.length > 0;

function download(game, file) {
  const name = `${game}-playtest-${new Date().toISOString().slice(0, 19).replace(/\D/g, "")}.json`;
  h("a", { download: name, href: URL.createObjectURL(new Blob([file], { type: "application/json" })) }).click();
  return name;
}

async function liveModel(playable, kept, oncaughtup) {
  const parts = [...document.querySelectorAll("[data-file]")];
  const files = Object.fromEntries(await Promise.all(parts.map(async (part) => [part.dataset.file, await (await unzipped(part.textContent)).arrayBuffer()])));
  const worker = new Worker(`data:text/javascript;charset=utf-8,${encodeURIComponent(new TextDecoder().decode(files["worker.js"]))}`, { type: "module" });
  const [values, listeners] = [{ error: "", _menus: [] }, {}];
  const tell = (event, message) => [...(listeners[event] ?? [])].forEach((listener) => listener(message));
  let shown, pause, catchingUp = 0;
  const open = (files) => {
    const { seed, reader, records } = kept.read();
    catchingUp++;
    worker.postMessage({ files, open: [JSON.stringify(playable), seed, reader, JSON.stringify(records)], message: '{"do": "hello"}' }, Object.values(files ?? {}));
  };
  // Another tab has played on, so this one takes up its games rather than write over them.
  const caughtUp = () => kept.isBehind() && (open(), oncaughtup(), true);
  addEventListener("focus", caughtUp);
  document.addEventListener("visibilitychange", () => document.hidden && values.isOpen && !kept.isBehind() && model.send({ do: "send_back", quietly: true }));
  const model = {
    isInAPage: true,
    comparison: comparisonModel((message) => model.send(message)),
    tabs: { Rules: rulesTab, ...TABS },
    get: (name) => values[name],
    on: (event, listener) => (listeners[event] ??= new Set()).add(listener),
    off: (event, listener) => listeners[event]?.delete(listener),
    send(message) {
      if ((caughtUp() || catchingUp) && "on" in message) return; // It was meant for a position that has gone.
      const seconds = ["move", "choose"].includes(message.do) ? { seconds: (performance.now() - shown) / 1000 } : {};
      worker.postMessage({ message: JSON.stringify({ ...message, ...seconds }) });
    },
  };
  return new Promise((resolve, reject) => {
    worker.onerror = (event) => reject(new Error(event.message ?? "This browser cannot run it."));
    worker.onmessage = ({ data }) => {
      const { frame, error, record, message, result, opened } = JSON.parse(data);
      if (opened) return catchingUp--;
      if (message?.quietly) return hasGames(message.file) && kept.keepFile(message.file);
      if (result) return model.comparison.hear(result);
      if (!values.frame && !frame) return reject(new Error(error));
      if (record && (catchingUp || caughtUp())) return;
      if (record) kept.add(record);
      if (record && (frame.playtest.over || ["answer", "noted"].includes(record.do))) {
        clearTimeout(pause);
        pause = setTimeout(() => model.send({ do: "send_back", quietly: true }), 400);
      }
      if (frame && frame.timeline[frame.at] !== values.frame?.timeline[values.frame.at]) shown = performance.now();
      Object.assign(values, frame && { frame }, error != null && { error });
      tell("msg:custom", message ?? {});
      if (!message) ["change:frame", "change:error"].forEach((event) => tell(event));
      if (!values.isOpen || ["rule", "sent_rules"].includes(record?.do)) model.comparison.send({ do: "more" });
      values.isOpen = true;
      resolve(model);
    };
    open(files);
  });
}

function playtestForm(model, game) {
  const [fields, showFields] = questionFields((question, words) => model.send({ do: "answer", question, words }));
  const status = h("p.dk-notice", { role: "status", hidden: true });
  const button = h("button.dk-primary", { onclick: () => model.send({ do: "send_back" }) }, "Send back");
  const form = h("details.dk-playtest", {}, h("summary", {}, "Tell the designer how it went"), fields, button, status);
  let wasOver;
  const follow = () => {
    const { player, answers, over } = model.get("frame").playtest;
    showFields([[null, player], ...answers]);
    if (over && !wasOver) form.open = true;
    wasOver = over;
  };
  model.on("change:frame", follow);
  model.on("msg:custom", ({ file }) => {
    if (file) say(status, hasGames(file) ? `${download(game, file)} is in your downloads, with your games, notes and answers. Send it to the designer.` : "There is nothing to send yet.");
  });
  follow();
  ignoreDoubleClicks(form);
  return root("dk-form", form);
}

// The charts are below the table, so their first sentence also stands above it, where the reader is looking.
function comparisonView(model, live) {
  const [section, words] = [h("section.dk-compared", {}, h("h3", {}, "What the change does")), h("span.dk-notice", { role: "status" })];
  const see = h("button", { onclick: () => section.scrollIntoView({ behavior: "smooth" }) }, "See the charts");
  const line = root("dk-line", words, see);
  live.prepend(line);
  model.onopen = () => live.scrollIntoView({ behavior: "smooth" });
  const follow = () => {
    const { verdict, empty, progress } = model.get("frame");
    section.hidden = line.hidden = model.isIdle();
    words.textContent = verdict[0] ? `${progress == null ? "" : "So far: "}${verdict[0].text}` : (empty ?? model.get("error"));
  };
  model.on("change:frame", follow);
  follow();
  renderResult({ model, el: section });
  return section;
}

const CONTROLS = "Press Play it yourself. On your turn, click a lit part of the board or one of the moves under it; bots play the other seats. Undo takes a move back. Afterwards, Send back saves your games in a file for the designer.";

// It is open at a page's first table, where a reader starts.
function howToPlay(steps, isOpen) {
  const all = steps.map((step) => h("p", {}, step));
  const isLong = steps.length > 1 && steps.join().length > 600; // It would push the game off a phone's screen.
  const words = [isLong ? all[0] : all, h("p", {}, CONTROLS), isLong && h("details", {}, h("summary", {}, "The rules in full"), all.slice(1))];
  return root("dk-form", h("details.dk-how", { open: isOpen }, h("summary", {}, "How to play"), words));
}

export function renderPlayable(el, data) {
  const [stage, status] = [h("div"), h("span.dk-hint", { role: "status" }, data.has_rules && "You can also change its rules, and see what that does.")];
  renderTable({ model: replayModel(data), el: stage });
  if (!data.playable) return el.append(stage);
  // Two tables of one game are kept apart by their place in the page.
  const place = [...document.querySelectorAll("[data-part]")].indexOf(el);
  const unkept = h("div.dk-error.dk-banner", { role: "alert", hidden: true }, h("span", {}, UNKEPT), h("button", { onclick: () => unkept.remove() }, "OK"));
  const kept = diary(data.game, data.key, place, () => {
    unkept.hidden = false;
    window.onbeforeunload = (event) => event.preventDefault();
  });
  const [replay, live] = [stage, h("div", { hidden: true })];
  async function toggle() {
    if (!live.firstChild) {
      button.disabled = true;
      void window.designkitPlotly.ready; // While Python starts, so that a first comparison need not wait for it.
      say(status, "Getting the game ready. That takes a few seconds.");
      try {
        const model = await liveModel(data.playable, kept, () => say(status, "You played on in another tab, and this one has caught up."));
        renderTable({ model, el: live });
        live.append(comparisonView(model.comparison, live), playtestForm(model, data.game));
        say(status, "");
      } catch (error) {
        return say(status, `The game cannot be played here. ${error.message}`);
      } finally {
        button.disabled = false;
      }
    }
    [replay.hidden, live.hidden] = [live.hidden, replay.hidden];
    button.textContent = live.hidden ? "Carry on playing" : "Back to the replay";
    button.classList.toggle("dk-primary", live.hidden);
    if (document.activeElement === document.body) button.focus({ preventScroll: true }); // Disabling it took that away.
  }
  const button = h("button.dk-primary", { onclick: toggle }, kept.read().records.length ? "Carry on playing" : "Play it yourself");
  live.className = "dk-playing";
  const earlier = kept.earlierFiles().map(({ file, at }) => h("button", { onclick: () => download(data.game, file) }, `Download those of ${new Date(at).toLocaleDateString()}`));
  const start = root("dk-line", button, status);
  ignoreDoubleClicks(start);
  el.append(howToPlay(data.how_to_play, !document.querySelector(".dk-how") && !kept.read().records.length), start, replay, live, root("dk-floating", unkept));
  if (earlier.length) replay.before(root("dk-line", h("span.dk-hint", {}, "You have games from another version of this page, which the designer can still read."), earlier));
}
