import { offlineModel } from "./offline.js";

// A recorded playthrough, answering the table as its kernel would.
export function replayModel({ positions, pieces, branches, here, notice }) {
  let [tab, running, drawn, logLength] = ["Log", false, 0, 120];
  const history = () => {
    const ids = [];
    for (let id = here; id != null; id = positions[id].parent) ids.push(id);
    return ids.reverse();
  };
  const go = (id) => {
    for (here = id; positions[id].parent != null; id = positions[id].parent) positions[positions[id].parent].ahead = id;
  };
  // Boards share most of their markup, so each is a list of steps through the distinct pieces.
  const board = (steps, at = 0) => steps.map((step) => pieces[(at += step)]).join("><");

  function log() {
    const entries = [];
    for (let id = here; id != null && entries.length < logLength; ) {
      const { entry } = positions[id];
      entries.push(entry);
      id = positions[entry.steps?.[0].id ?? id].parent;
    }
    return entries.reverse();
  }

  function frame() {
    const past = history();
    const timeline = [...past];
    while (positions[timeline.at(-1)].ahead != null) timeline.push(positions[timeline.at(-1)].ahead);
    running &&= timeline.length > past.length;
    const { note, turn, who, where, colour, steps, narrow } = positions[here];
    const side = tab === "Log" ? log() : branches.map((row) => ({ ...row, taken: past.includes(row.id), here: row.ids.includes(here) }));
    const marks = timeline.map((id, at) => ({ at, id, note: positions[id].note })).filter((mark) => mark.note);
    const prompt = colour ? "A replay: press Play, or drag the timeline." : "The game is over. Drag the timeline to go back.";
    return { drawn: ++drawn, turn, who, where, colour, prompt, notice, note, marks, timeline, at: past.length - 1, running, tab, side, board: board(steps), narrow: board(narrow) };
  }

  const jump = (id) => {
    running = false;
    go(id ?? here);
  };
  return offlineModel(frame, {
    go: ({ position }) => jump(position),
    undo: () => jump(positions[here].parent),
    redo: () => jump(positions[here].ahead),
    tick: () => go(positions[here].ahead ?? here),
    earlier: () => (logLength += 480),
    tab: (chosen) => (tab = chosen.tab),
    play: ({ playing }) => {
      if (playing && positions[here].ahead == null) here = 0;
      running = playing;
    },
  });
}
