// Python, away from the page's own thread. All that it loads comes from memory.
const HOME = "https://pyodide.invalid/";
const asModule = (bytes) => import(`data:text/javascript;charset=utf-8,${encodeURIComponent(new TextDecoder().decode(bytes))}`);
let inPage, table;

async function start(files) {
  self.fetch = async (address) => {
    const name = String(address.url ?? address).replace(HOME, "");
    if (!files[name]) throw new Error(`${name} is not in this page.`);
    return new Response(files[name], { headers: { "Content-Type": name.endsWith(".wasm") ? "application/wasm" : "application/zip" } });
  };
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([asModule(files["pyodide.mjs"]), asModule(files["pyodide.asm.mjs"])]);
  const lockFileContents = { info: { abi_version: "2026_0", arch: "wasm32", platform: "emscripten_5_0_3", python: "3.14.2" }, packages: {} };
  const python = await loadPyodide({ indexURL: HOME, createPyodideModule, lockFileContents });
  python.unpackArchive(files["designkit.zip"], "zip");
  inPage = python.pyimport("designkit.web.in_page");
}

let queue = Promise.resolve();
self.onmessage = ({ data: { files, open, message } }) => {
  queue = queue.then(async () => {
    try {
      if (files) await start(files);
      if (open) {
        table = inPage.open_table(...open);
        self.postMessage('{"opened": true}');
      }
      self.postMessage(table.answer(message));
    } catch (error) {
      self.postMessage(JSON.stringify({ error: String(error.message ?? error).trim().split("\n").at(-1) }));
    }
  });
};
