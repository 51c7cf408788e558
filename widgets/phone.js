// A phone at a live table: the table's own board and controls, fed by a WebSocket.
import { h, region, root } from "./dom.js";
import { questionFields } from "./questions.js";
import { rulesTab, TABS } from "./side.js";
import { tableSocket } from "./socket.js";
import { NARROW, renderTable } from "./table.js";
import { followTheme } from "./theme.js";
import { typedWords } from "./typing.js";

const [MOST_LETTERS, LONGEST_NAME] = [2000, 40];
const NO_TIMELINE = { timeline: [0], at: 0, marks: [] };
const main = document.querySelector("main");
const [values, listeners] = [{ error: "" }, {}];
const tell = (event) => listeners[event]?.forEach((listener) => listener());
const noteHere = () => ({ do: "note", game: values.frame.playtest.game, position: values.frame.position });

const wideness = matchMedia(`(min-width: ${NARROW}px)`);
const tellWidth = () => line.send({ do: "screen", is_wide: wideness.matches });
wideness.addEventListener("change", tellWidth);

const model = {
  isInAPage: true,
  isAPhone: true,
  tabs: { Log: TABS.Log, Rules: rulesTab },
  get: (name) => values[name],
  on: (event, listener) => (listeners[event] ??= new Set()).add(listener),
  off: (event, listener) => listeners[event]?.delete(listener),
  send(message) {
    if (values.error) (values.error = ""), tell("change:error");
    if (message.do === "unpin") typed.add({ ...noteHere(), words: "" }), typed.flush();
    else if (message.do !== "go") line.send(message);
  },
};

const [title, people, lines, status] = [h("div.dk-title"), h("div.dk-people"), h("div"), h("div.dk-error.dk-banner", { role: "alert" })];
const more = h("small");
const since = h("div.dk-since", {}, h("b", {}, "Since your last move"), more, lines);
const [stage, joining] = [h("div", { hidden: true }), h("p", {}, "Joining the table…")];
const showTitle = region(title, ({ title, you, changes }) => [h("b", {}, title), ` · You are ${you}.`, changes && h("small", {}, ` With ${changes}.`)]);
const showPeople = region(people, (all) =>
  all.map(({ name, colour, is_you, is_awaited, is_away }) =>
    h(`span.dk-person${is_awaited ? ".dk-awaited" : ""}${is_you ? ".dk-you" : ""}`, { style: `--seat: ${colour}` }, name, is_away && h("i", {}, " away")),
  ),
);
const showLines = region(lines, (all) => all.map((words) => h("div", {}, words)));
const showStatus = region(status, ({ words, canResume }) => words && [h("span", {}, words), canResume && h("button", { onclick: () => line.connect() }, "Join here")]);

// A note is pinned as it is typed, to the position where it was begun.
let jotting;
function jot() {
  jotting ??= { ...noteHere(), before: typed.waiting(noteHere()) ?? values.frame.note };
  const { before, ...place } = jotting;
  typed.add({ ...place, words: `${before}\n${noteBox.value}`.trim().slice(0, MOST_LETTERS) });
  noteBox.maxLength = Math.max(0, MOST_LETTERS - before.length - 1);
}
function pin(event) {
  event.preventDefault();
  typed.flush();
  [jotting, noteBox.value, noteBox.maxLength] = [null, "", MOST_LETTERS];
}
const noteBox = h("input", { type: "text", maxlength: MOST_LETTERS, "aria-label": "Note", placeholder: "A note for the designer", oninput: jot });
const noteForm = h("form.dk-row", { onsubmit: pin }, noteBox, h("button", {}, "Pin"));

// The questions stay until another game ends, even if a new table takes this one's place meanwhile.
let asked = { answers: [] };
const wordsFor = (question) => (question ? { do: "answer", game: asked.ended, question } : { do: "name" });
function type(question, words) {
  asked.answers = asked.answers.map((answer) => (answer[0] === question ? [question, words] : answer));
  typed.add({ ...wordsFor(question), words });
}
const [nameField, showName] = questionFields(type);
const [answerFields, showAnswers] = questionFields(type);
const asking = h("details.dk-playtest", { hidden: true }, h("summary", {}, "Tell the designer how that game went"), answerFields, h("p.dk-hint", {}, "It is sent as you type."));
const [above, below] = [root("dk-above", title, people, asking), root("dk-below", noteForm)];
nameField.className = "dk-name";

function showForms({ player, ended, answers }) {
  if (ended && ended !== asked.ended) [asked, asking.open] = [{ ended, answers }, answers.every(([, words]) => !words)];
  asking.hidden = !asked.answers.length;
  const latest = ([question, words]) => [question, typed.waiting(wordsFor(question)) ?? words];
  showName([latest([null, player])]);
  showAnswers(asked.answers.map(latest), asked.ended);
  nameField.querySelector("input").maxLength = LONGEST_NAME;
  for (const box of answerFields.querySelectorAll("textarea")) box.maxLength = MOST_LETTERS;
  // It is asked for at the top until it has been given.
  const home = player ? below : above;
  if (nameField.parentNode !== home && !nameField.contains(document.activeElement)) home.append(nameField);
}

function show(frame) {
  const { title, you, changes, playtest } = frame;
  document.title = frame.moves.length ? `Your turn · ${title}` : title;
  showTitle({ title, you, changes });
  showPeople(frame.people);
  since.hidden = !frame.since.length;
  if (showLines(frame.since)) lines.scrollTop = lines.scrollHeight;
  more.textContent = lines.scrollHeight > lines.clientHeight + 2 ? " (scroll up for more)" : "";
  below.hidden = !playtest;
  if (playtest) showForms(playtest);
}

function hear({ frame, reply }, isFirst) {
  if (reply?.kept) typed.kept(reply.kept);
  if (reply?.error) (values.error = reply.error), tell("change:error");
  if (!frame) return;
  if (!isFirst && "drawn" in frame && values.error) (values.error = ""), tell("change:error");
  values.frame = { ...NO_TIMELINE, ...values.frame, ...frame };
  if (stage.hidden) {
    stage.hidden = false;
    joining.replaceWith(above, stage, below);
    renderTable({ model, el: stage });
    stage.querySelector(".dk-stage").before(since);
  } else tell("change:frame");
  show(values.frame);
  if (isFirst) typed.flush(), tellWidth();
}

function showLine(words, canResume) {
  showStatus({ words, canResume });
  stage.classList.toggle("dk-cut-off", Boolean(words));
  stage.inert = Boolean(words);
}

followTheme();
main.append(root("dk-status", status), joining);
const typed = typedWords((message) => line.send(message));
const line = tableSocket(hear, showLine);
