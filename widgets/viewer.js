// Enlarges, pans and fills the screen with a board, by mouse and by touch.
import { h } from "./dom.js";

const MOST_ZOOM = 8;
const SLOP = 6; // Pixels that a pointer may wander and still be a click.
const [LEAST_TEXT, LEAST_SCALE, PHONE] = [9, 0.8, 600];

// Pixels to a unit of the picture, at which its usual text is just large enough to read.
function readableScale(svg) {
  const texts = [...svg.querySelectorAll("text")];
  const whole = svg.getScreenCTM()?.a;
  const sizeOf = (text) => (parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b)) / whole;
  const sizes = whole ? texts.filter((_, at) => at % Math.ceil(texts.length / 60) === 0).map(sizeOf).sort((a, b) => a - b) : [];
  return sizes.length ? Math.min(1, LEAST_TEXT / sizes[sizes.length >> 1]) : 0;
}

export function viewer(board, screen) {
  let [scale, x, y, dragged] = [1, 0, 0, false];
  const pointers = new Map();
  const tool = (sign, name, onclick) => h("button", { title: name, "aria-label": name, onclick }, sign);
  const node = h("div.dk-viewer", {}, board);
  const hint = h("div.dk-hint", { hidden: true }, "The board scrolls sideways. − shows it whole.");
  let [isWhole, isTall, measured] = [false, false, {}];
  const isFull = () => screen.classList.contains("dk-full");

  // A board scrolls sooner than shrink until it cannot be read, unless it is asked for whole.
  function fit() {
    const svg = board.querySelector("svg");
    const width = svg?.viewBox.baseVal?.width;
    if (!width || !node.clientWidth) return;
    const [isLaidOut, isOnAPhone] = [svg.querySelector("[data-laid-out]"), screen.clientWidth < PHONE];
    if (!isLaidOut && isOnAPhone && measured.width !== width) measured = { width, scale: readableScale(svg) };
    const least = isWhole || (isFull() && !isOnAPhone) ? 0 : isLaidOut ? LEAST_SCALE : isOnAPhone ? measured.scale : 0;
    const scrolls = least * width > node.clientWidth * 1.1;
    board.style.minWidth = scrolls ? `${least * width}px` : "";
    // One that lays itself out keeps its scale as it grows taller, so that nothing moves under the pointer.
    const isFree = least && (isLaidOut || scrolls);
    svg.style.maxHeight = "";
    const room = parseFloat(getComputedStyle(svg).maxHeight);
    Object.assign(svg.style, { height: isFree ? "auto" : "", maxHeight: isFree ? "none" : "", maxWidth: isFree ? `${1.2 * width}px` : "" });
    isTall = svg.clientHeight > room + 1;
    node.classList.toggle("dk-scrolls", scrolls);
    hint.hidden = !scrolls;
    place();
  }

  function place() {
    const [width, height] = [node.clientWidth, node.clientHeight];
    const shape = board.querySelector("svg")?.viewBox.baseVal;
    const aspect = shape?.height ? shape.width / shape.height : width / height;
    // The picture is centred in its box, and the blank on either side is not worth panning to.
    const within = (at, size, drawn) => {
      const blank = (scale * (size - drawn)) / 2;
      return scale * drawn <= size ? (size - scale * size) / 2 : Math.min(-blank, Math.max(at, size - size * scale + blank));
    };
    if (width && height) [x, y] = [within(x, width, Math.min(width, height * aspect)), within(y, height, Math.min(height, width / aspect))];
    board.style.transform = scale > 1 ? `translate(${x}px, ${y}px) scale(${scale})` : "";
    node.classList.toggle("dk-zoomed", scale > 1);
    smaller.disabled = scale === 1 && hint.hidden && !isTall;
    larger.disabled = scale === MOST_ZOOM;
  }

  function zoom(factor, about) {
    if (!hint.hidden || (isTall && scale === 1 && factor < 0.9)) {
      // From here on it is enlarged and dragged, in place of being scrolled.
      [scale, x, isWhole] = [factor < 0.9 ? 1 : board.clientWidth / node.clientWidth, -node.scrollLeft, true];
      node.scrollLeft = 0;
      fit();
    }
    const box = node.getBoundingClientRect();
    const [left, top] = about ? [about.x - box.left, about.y - box.top] : [box.width / 2, box.height / 2];
    const next = scale * factor < 1.02 && factor < 1 ? 1 : Math.min(MOST_ZOOM, scale * factor);
    [x, y, scale] = [left - ((left - x) * next) / scale, top - ((top - y) * next) / scale, next];
    place();
  }

  function fill(on) {
    screen.classList.toggle("dk-full", on);
    fit();
    full.textContent = on ? "Leave full screen" : "Full screen";
    // Where the browser refuses, as on an iPhone, the class alone fills the window.
    if (on) screen.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement === screen) document.exitFullscreen();
  }

  const larger = tool("+", "Enlarge the board", () => zoom(1.5));
  const smaller = tool("−", "Shrink the board", () => zoom(1 / 1.5));
  const full = h("button", { onclick: () => fill(!isFull()) }, "Full screen");
  screen.addEventListener("fullscreenchange", () => document.fullscreenElement !== screen && fill(false));
  screen.addEventListener("keydown", (event) => event.key === "Escape" && fill(false));

  const grip = () => {
    const [one, other = one] = pointers.values();
    return { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2, span: Math.hypot(one.x - other.x, one.y - other.y) };
  };
  node.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pointers.clear();
    dragged = pointers.size > 0;
    if (event.button === 0) pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  });
  node.addEventListener("pointermove", (event) => {
    const was = pointers.get(event.pointerId);
    if (!was || !event.buttons || (scale === 1 && pointers.size === 1)) return;
    if (!dragged && Math.hypot(event.clientX - was.x, event.clientY - was.y) < SLOP) return;
    dragged = true;
    node.setPointerCapture(event.pointerId);
    const before = grip();
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    const after = grip();
    [x, y] = [x + after.x - before.x, y + after.y - before.y];
    zoom(before.span ? after.span / before.span : 1, after);
  });
  for (const name of ["pointerup", "pointercancel"]) node.addEventListener(name, (event) => pointers.delete(event.pointerId));
  node.addEventListener("click", (event) => dragged && event.stopPropagation(), true);
  // One finger on a board at its own size scrolls the page, but two are ours.
  node.addEventListener("touchmove", (event) => event.touches.length > 1 && event.cancelable && event.preventDefault(), { passive: false });
  const onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey && !isFull()) return;
    event.preventDefault();
    zoom(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 150), { x: event.clientX, y: event.clientY });
  };
  node.addEventListener("wheel", onwheel, { passive: false });
  new ResizeObserver(() => requestAnimationFrame(() => (fit(), place()))).observe(node);
  return [h("div", {}, node, hint), h("span.dk-zoom", {}, smaller, larger, full), fit];
}
