// A phone's line to the table. It notices silence, says so, and keeps trying.
const [SILENCE, LONGEST_WAIT] = [6000, 3000];
const [MOVED, REPLACED, CLOSED, TOO_LARGE, TOO_OFTEN] = [4001, 4002, 4003, 1009, 1013];
const CUT_OFF = "Cut off from the table. Your seat is kept, and this phone is trying again.";
const DEAD_LINK = "This link no longer opens the table. Ask the designer for a new one.";

// `onstatus` takes words, which are empty while all is well, and whether trying again is left to the person.
export function tableSocket(onmessage, onstatus) {
  let socket, watchdog, retry, heardAt, isUp, isOver, failures = 0;
  const drop = () => {
    [watchdog, retry].forEach(clearTimeout);
    if (socket) (socket.onmessage = socket.onclose = null), socket.close();
    [socket, isUp] = [null, false];
  };
  const end = (words, canResume) => {
    drop();
    isOver = true;
    onstatus(words, canResume);
  };
  const lost = ({ code, reason } = {}) => {
    if ([MOVED, REPLACED, CLOSED].includes(code)) return end(reason, code === MOVED);
    // A page is not told why a WebSocket was refused, so it asks again in a way that gives the status.
    if (!isUp) fetch(location.pathname, { method: "HEAD" }).then(({ status }) => status === 403 && !isUp && end(DEAD_LINK, true), () => {});
    drop();
    onstatus(`${{ [TOO_LARGE]: "That message was too large.", [TOO_OFTEN]: reason }[code] ?? ""} ${CUT_OFF}`.trim());
    retry = setTimeout(connect, Math.min(LONGEST_WAIT, 200 * 2 ** failures++));
  };
  const watch = () => {
    clearTimeout(watchdog);
    [heardAt, watchdog] = [Date.now(), setTimeout(lost, SILENCE)];
  };
  function connect() {
    drop();
    isOver = false;
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${location.pathname}/socket`);
    socket.onclose = lost;
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data), isFirst = !isUp && "frame" in message;
      watch();
      if (isFirst) ([isUp, failures] = [true, 0]), onstatus("");
      onmessage(message, isFirst);
    };
    watch();
  }
  // A phone that has slept has run no timers, and its socket may be dead without knowing it.
  const wake = () => !isOver && !document.hidden && (!isUp || Date.now() - heardAt > SILENCE / 2) && (onstatus(CUT_OFF), connect());
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  addEventListener("offline", () => isOver || lost());
  connect();
  return { connect, send: (message) => isUp && socket.send(JSON.stringify(message)) };
}
