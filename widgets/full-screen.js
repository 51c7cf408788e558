// A button that gives the whole screen to the Workbench that it is in.
import { h } from "./dom.js";

function render({ el }) {
  const bench = () => el.closest(".dk-workbench");
  function fill(on) {
    bench()?.classList.toggle("dk-filling", on);
    button.textContent = on ? "Leave full screen" : "Full screen";
    if (on) bench().requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement === bench()) document.exitFullscreen();
  }
  const button = h("button.jupyter-button.widget-button", { "aria-label": "Workbench on the full screen", onclick: () => fill(!bench().classList.contains("dk-filling")) }, "Full screen");
  const left = () => document.fullscreenElement || fill(false);
  document.addEventListener("fullscreenchange", left);
  el.append(button);
  return () => document.removeEventListener("fullscreenchange", left);
}

export default { render };
