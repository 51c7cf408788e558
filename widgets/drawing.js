// A picture made in Python, with its controls, a player for its frames, and a glimpse of whatever is pointed at.
import { h, region, select } from "./dom.js";

const FRAME_TIME = 900;

function player(stage) {
  let frames = [], timer;
  const slider = h("input", { type: "range", min: 0, value: 0, "aria-label": "Frame", oninput: () => (pause(), show()) });
  const [name, button] = [h("b"), h("button.dk-primary", { onclick: () => (timer ? pause() : play()) }, "Play")];
  const node = h("div.dk-player", {}, button, slider, name);
  function show() {
    stage.querySelector("[data-frame]")?.remove();
    const frame = frames[slider.valueAsNumber];
    if (!frame) return;
    name.textContent = frame[0];
    stage.firstElementChild.insertAdjacentHTML("beforeend", `<g data-frame="">${frame[1]}</g>`);
  }
  function pause() {
    clearInterval(timer);
    [timer, button.textContent] = [null, "Play"];
  }
  function play() {
    if (slider.value === slider.max) slider.value = 0;
    button.textContent = "Pause";
    show();
    timer = setInterval(() => (slider.value === slider.max || !node.isConnected ? pause() : (slider.stepUp(), show())), FRAME_TIME);
  }
  return [node, (newer) => {
    [frames, node.hidden, slider.max] = [newer, !newer.length, Math.max(0, newer.length - 1)];
    show();
  }];
}

function glimpse(stage, model) {
  const [words, picture] = [h("p"), h("div")];
  const node = h("div.dk-glimpse", { hidden: true }, words, picture);
  let timer, pointed, asked;
  const hide = () => {
    clearTimeout(timer);
    [node.hidden, asked, pointed] = [true, null, null];
  };
  const point = (event) => {
    const part = event.target.closest?.("[data-peek]");
    if (part?.dataset.peek === pointed) return;
    hide();
    if (!part) return;
    const [box, around] = [part.getBoundingClientRect(), stage.getBoundingClientRect()];
    pointed = part.dataset.peek;
    node.classList.toggle("dk-leftwards", box.right > around.right - Math.min(360, around.width * 0.48) - 16);
    timer = setTimeout(() => model.send({ do: "peek", value: JSON.parse(pointed), asked: (asked = Math.random()) }), 120);
  };
  for (const name of ["pointerover", "focusin"]) stage.addEventListener(name, point);
  for (const name of ["pointerleave", "focusout"]) stage.addEventListener(name, (event) => event.target.isConnected && hide());
  stage.addEventListener("pointerdown", () => (clearTimeout(timer), ([node.hidden, asked] = [true, null])));
  model.on("msg:custom", (message) => {
    if (!asked || message.peeked !== asked) return;
    [words.textContent, picture.innerHTML, node.hidden] = [message.words, message.picture, !message.words];
  });
  return node;
}

function dragging(stage, act) {
  stage.addEventListener("pointerdown", (start) => {
    const part = start.target.closest("[data-drag]");
    if (!part) return;
    start.preventDefault();
    const scale = 1 / part.ownerSVGElement.getScreenCTM().a;
    const move = (event) => (part.style.translate = `${(event.clientX - start.clientX) * scale}px ${(event.clientY - start.clientY) * scale}px`);
    const drop = (event) => {
      window.removeEventListener("pointermove", move);
      part.style.translate = "";
      const target = document.elementsFromPoint(event.clientX, event.clientY).map((each) => each.closest("[data-act]")).find(Boolean);
      if (!target || !stage.contains(target)) return;
      const [[name, value], [, onto]] = [JSON.parse(part.dataset.drag), JSON.parse(target.dataset.act)];
      if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > 5) act(name, [value, onto]);
      else act(...JSON.parse(target.dataset.act));
    };
    window.addEventListener("pointermove", move);
    window.addEventListener("pointerup", drop, { once: true });
  });
}

export function drawing(model) {
  const isLive = Boolean(model) && !model.offline;
  const act = (name, value) => model.send({ do: "scene", name, value });
  const [controls, stage] = [h("div.dk-scene-controls"), h("div.dk-picture")];
  const [transport, showFrames] = player(stage);
  const node = h("div.dk-drawing", {}, controls, transport, h("div.dk-framed", {}, stage, isLive && glimpse(stage, model)));
  let shown, clicked;
  const press = (event) => {
    const part = event.target.closest("[data-act]");
    if (part) act(...JSON.parse((clicked = part.dataset.act)));
  };
  if (isLive) {
    stage.addEventListener("click", press);
    stage.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), press(event)));
    dragging(stage, act);
  }
  node.classList.toggle("dk-live", isLive);
  const showControls = region(controls, (all) => all.map(({ name, label, options, chosen, is_a_menu }) => {
    if (!options.length) return h("button", { onclick: () => act(name, null) }, label);
    const menu = () => select(label, options, chosen, (value) => act(name, value));
    if (is_a_menu) return label.endsWith(":") ? h("span", {}, h("small", {}, label), " ", menu()) : menu();
    const chips = options.map(([value, words]) => h("button", { "aria-pressed": String(value === chosen), onclick: () => act(name, value) }, words));
    return h("span.dk-chips", { role: "group", "aria-label": label }, h("small", {}, label), chips);
  }));
  const partFor = (action) => [...stage.querySelectorAll("[data-act]")].find((part) => part.dataset.act === action);
  return [node, ({ svg, frames, controls, diagram }) => {
    showControls(isLive ? controls : []);
    stage.classList.toggle("dk-diagram", diagram);
    if (svg !== shown) {
      const focused = stage.contains(document.activeElement) && document.activeElement.dataset.act;
      stage.innerHTML = shown = svg; // Our own code drew it, and escaped its text.
      if (focused) partFor(focused)?.focus({ preventScroll: true });
      // What a click has just unfolded lies to its right.
      const box = diagram && clicked && partFor(clicked)?.getBoundingClientRect();
      if (box) stage.scrollLeft += Math.max(0, box.right + 270 - stage.getBoundingClientRect().right);
      clicked = null;
    }
    showFrames(frames);
  }];
}
