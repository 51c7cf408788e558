// A playtester's name and answers, for a shared page and for a phone.
import { h, region } from "./dom.js";

// `ontype` takes the question, which is null for the name, and the words so far.
export function questionFields(ontype) {
  const node = h("div");
  const box = (question) => h("label", {}, question ?? "Your name", h(question ? "textarea" : "input", { rows: 2, oninput: (event) => ontype(question, event.target.value) }));
  const showBoxes = region(node, ({ questions }) => questions.map(box));
  // With another `subject` the boxes are made afresh, even one that is being typed in.
  const show = (answers, subject) => {
    const isNew = showBoxes({ questions: answers.map(([question]) => question), subject });
    node.querySelectorAll("input, textarea").forEach((input, at) => (isNew || input !== document.activeElement) && (input.value = answers[at][1]));
  };
  return [node, show];
}
