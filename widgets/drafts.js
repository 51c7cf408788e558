// Edits that were never applied are kept by the browser, so that they outlast a reload or the cell being run again.
const keyOf = (name, table) => `designkit edits ${JSON.stringify([name, table.header])}`;

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // It is full or forbidden. The edits are still on screen.
  }
}

export const keepDraft = (name, table, draft) => withStorage((store) => store.setItem(keyOf(name, table), JSON.stringify(draft)));
export const dropDraft = (name, table) => withStorage((store) => store.removeItem(keyOf(name, table)));
export const draftOf = (name, table) => withStorage((store) => JSON.parse(store.getItem(keyOf(name, table))));
