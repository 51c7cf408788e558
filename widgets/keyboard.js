// What ipywidgets leaves undone for the keyboard and screen readers, in the Workbench that this is in.
const EVENTS = ["focusin", "keydown", "pointerdown"];

function render({ el }) {
  let last, waiting;
  const isIn = (node) => el.closest(".dk-workbench")?.contains(node);
  function mend() {
    waiting = null;
    const bench = el.closest(".dk-workbench");
    for (const handle of bench?.querySelectorAll(".noUi-handle:not([aria-label])") ?? []) {
      const name = handle.closest(".widget-slider").querySelector(".widget-label").textContent;
      if (name.trim()) handle.setAttribute("aria-label", name);
    }
    // A button that opens another screen, or disables itself, would drop the keyboard's place.
    const isGone = last && (!last.getClientRects().length || last.disabled);
    if (!isGone || ![last, document.body].includes(document.activeElement)) return;
    const tabs = [...(bench?.querySelectorAll(".lm-TabBar-tab.lm-mod-current") ?? [])];
    tabs.findLast((tab) => tab.getClientRects().length)?.focus({ preventScroll: true });
  }
  const soon = () => (waiting ??= requestAnimationFrame(mend));
  const observer = new MutationObserver(soon);
  const note = ({ target, type }) => (last = isIn(target) && (type === "keydown" || target.matches(":focus-visible")) ? target : null);
  // It is rendered before it is put in the Workbench.
  const arrival = new IntersectionObserver(() => {
    const bench = el.closest(".dk-workbench");
    if (bench) observer.observe(bench, { subtree: true, childList: true, attributeFilter: ["class", "disabled"] });
    soon();
  });
  arrival.observe(el);
  for (const name of EVENTS) document.addEventListener(name, note, true);
  return () => {
    for (const each of [observer, arrival]) each.disconnect();
    for (const name of EVENTS) document.removeEventListener(name, note, true);
  };
}

export default { render };
