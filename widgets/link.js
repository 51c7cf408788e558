// Says so when Python does not answer, since a table looks the same either way.
import { h, say } from "./dom.js";

const PATIENCE = 2500;
const BUSY = "Waiting for Python. If a cell is running, the table answers when it has finished.";
const GONE = "Python has stopped or restarted, so this table is only a picture. Run its cell again, and it will offer to recover this game.";

export function link(model, onchange) {
  const node = h("div.dk-link", { role: "status", hidden: true });
  let timer, gone;
  const show = (text) => {
    say(node, text);
    onchange(text === GONE);
  };
  const heard = () => {
    clearTimeout(timer);
    timer = gone = undefined;
    show("");
  };
  const ask = (wait) => {
    if (model.offline || model.isInAPage) return;
    timer ??= setTimeout(() => show(gone ? GONE : BUSY), wait);
  };
  const ping = () => {
    try {
      model.send({ do: "ping" });
    } catch {
      // A closed link throws, and the timer then tells of it.
    }
  };
  // The widget manager fires this on a restart, but also on a reconnection, so Python is asked.
  const doubt = () => {
    heard();
    gone = true;
    ask(800);
    ping();
  };
  const listeners = { "msg:custom": heard, "change:frame": heard, comm_live_update: doubt, "comm:close": doubt };
  for (const [event, listener] of Object.entries(listeners)) model.on(event, listener);
  const send = (message) => {
    ask(PATIENCE);
    model.send(message);
  };
  const stop = () => {
    clearTimeout(timer);
    for (const [event, listener] of Object.entries(listeners)) model.off(event, listener);
  };
  return [node, send, stop];
}
