// What a person types on a phone is kept there until the table says that it has it, so a lost connection loses none.
const TYPING_PAUSE = 400;

export function typedWords(send) {
  const key = `designkit unsent ${location.pathname}`;
  let [unsent, timer, count] = [{}, null, Date.now()];
  try {
    unsent = JSON.parse(localStorage.getItem(key)) ?? {};
  } catch {
    // Without storage, the words still outlast all but a reload.
  }
  const store = () => {
    try {
      Object.keys(unsent).length ? localStorage.setItem(key, JSON.stringify(unsent)) : localStorage.removeItem(key);
    } catch {
      // As above.
    }
  };
  const subjectOf = (message) => JSON.stringify([message.do, message.game, message.position, message.question]);
  const flush = () => (clearTimeout(timer), Object.values(unsent).forEach(send));
  return {
    flush,
    waiting: (message) => unsent[subjectOf(message)]?.words,
    add(message) {
      unsent[subjectOf(message)] = { ...message, number: ++count };
      store();
      clearTimeout(timer);
      timer = setTimeout(flush, TYPING_PAUSE);
    },
    kept(number) {
      unsent = Object.fromEntries(Object.entries(unsent).filter(([, message]) => message.number !== number));
      store();
    },
  };
}
