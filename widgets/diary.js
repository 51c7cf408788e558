// What the reader has done, kept by their browser as a list of actions that can be done again.
function stored(name) {
  try {
    return localStorage.getItem(name);
  } catch {
    return null;
  }
}

function store(name, text) {
  try {
    localStorage.setItem(name, text);
    return true;
  } catch {
    return false;
  }
}

// What is typed is recorded at every key, and only the latest of a run is needed.
const subject = (record) => ({ answer: `answer ${record.question}`, noted: `note ${record.notes?.map(([at, seat]) => `${at} ${seat}`)}` })[record.do];

// `key` changes with the game's code and tables. A browser may refuse to keep anything, and the reader is then told.
export function diary(game, key, place, onrefused) {
  const [name, filed] = [`designkit ${key} ${place}`, `designkit playtest ${game} ${place} `];
  const [seed, ...id] = crypto.getRandomValues(new Uint32Array(3));
  let book = { seed: seed % 1e6, reader: id.map((part) => part.toString(36)).join(""), records: [] };
  let known = null;
  return {
    // Whether another tab has written in it since this one did.
    isBehind: () => stored(name) !== known,
    read() {
      known = stored(name);
      try {
        book = JSON.parse(known) ?? book;
      } catch {
        // What cannot be read back leaves the book as it is.
      }
      return book;
    },
    add(record) {
      const last = book.records.at(-1);
      if (subject(record) && subject(record) === subject(last ?? {})) book.records.pop();
      book.records.push(record);
      const text = JSON.stringify(book);
      if (store(name, text)) known = text;
      else onrefused();
    },
    // Actions mean nothing to a later version of the page, so the file to send back is kept too.
    // A browser that keeps storage apart for each file shows it only to a version at the same address.
    keepFile: (file) => store(filed + key, JSON.stringify({ file, at: Date.now() })) || onrefused(),
    earlierFiles() {
      try {
        const names = Object.keys(localStorage).filter((each) => each.startsWith(filed) && each !== filed + key);
        return names.map((each) => JSON.parse(stored(each))).sort((one, other) => other.at - one.at);
      } catch {
        return [];
      }
    },
  };
}
