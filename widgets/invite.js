// The designer's panel at a live table: each seat's code and link, and who has joined.
import { h, region, select } from "./dom.js";

function inviteCard(title, { link, about, control, seat }, codes, send) {
  const copy = (event) => (event.target.select(), navigator.clipboard?.writeText(link).catch(() => {}));
  return h(
    "div.dk-invited",
    {},
    h("div.dk-row", {}, h("b", {}, title), control),
    link && [
      h("img", { src: codes[link], alt: `The code for ${title}` }),
      h("input", { type: "text", readonly: true, value: link, title: "Click to copy", "aria-label": `The link for ${title}`, onclick: copy }),
      h("div.dk-row", {}, about, h("button", { title: "The old link stops working", onclick: () => send("replace_link", { seat }) }, "New link")),
    ],
  );
}

export function invitePanel(send) {
  const [summary, reach, warnings, cards] = [h("summary"), h("div.dk-line"), h("div"), h("div.dk-invitations")];
  const node = h("div.dk-invite", { hidden: true }, warnings, h("details", { open: true }, summary, cards), reach);
  const showReach = region(reach, ({ words, addresses, host }) => [
    h("span.dk-hint", {}, words),
    select("Address", addresses, host, (host) => send("listen_on", { host })),
    h("button", { onclick: () => confirm("Close the table to phones? Every link stops working.") && send("close_live") }, "Stop inviting"),
  ]);
  const showWarnings = region(warnings, (lines) => lines.map((line) => h("div.dk-error", { role: "alert" }, line)));
  const showCards = region(cards, ({ seats, choices, codes, watch_link, watchers }) => [
    seats.map(({ choice, link, name, is_here }, seat) => {
      const title = `Seat ${seat + 1}`;
      const about = h(`small${is_here ? ".dk-here" : ""}`, {}, name ? `${name} is ${is_here ? "here" : "away"}` : is_here ? "Joined" : "Not joined");
      const control = select(`Who has ${title}`, choices, choice, (choice) => send("seat", { seat, choice }));
      return inviteCard(title, { link, about, control, seat }, codes, send);
    }),
    inviteCard("Watchers", { link: watch_link, about: h("small", {}, `${watchers} watching`), seat: null }, codes, send),
  ]);
  const show = (invitation) => {
    const people = invitation.seats.filter(({ link }) => link);
    summary.textContent = `Codes to scan (${people.filter(({ is_here }) => is_here).length} of ${people.length} joined)`;
    showReach({ words: invitation.reach, addresses: invitation.addresses, host: invitation.host });
    showWarnings(invitation.warnings);
    showCards(invitation);
  };
  return [node, show];
}
