// Stands in for a kernel. `actions` change what `frame` makes; `link` is a real model, if any, to fetch plotly by.
export function offlineModel(frame, actions, link) {
  const listeners = new Set();
  let current = frame();
  const model = {
    offline: true,
    link,
    get: (name) => (name === "frame" ? current : ""),
    on: (event, listener) => event === "change:frame" && listeners.add(listener),
    off: (event, listener) => listeners.delete(listener),
    redraw() {
      current = frame();
      listeners.forEach((listener) => listener());
    },
    send({ do: action, ...more }) {
      if (!actions[action]) return;
      actions[action](more);
      model.redraw();
    },
  };
  return model;
}
