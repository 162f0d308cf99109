// The pack: what each section takes, which facts were left out, and the text itself.

const LEFT_OUT_ROWS = 6;
const WHY_LEFT_OUT = {
  narrow: "A narrow finding: it is offered when its subject, file or error comes up",
  unconfirmed: "A guess of an earlier version, and those rank last",
  stale: "A file that it names is gone, and such facts rank last",
  ended: "Its end date has passed",
  folder: "It holds in one folder, and is offered when the agent works there",
  "no room": "Stronger or newer facts took the room",
  repeat: "The pack holds the same words under another id",
};

const shareOf = (part) => `${((100 * part.size) / data.pack.limit).toFixed(1)}%`;

function budgetBar(parts) {
  const slices = parts.map((part, hue) => {
    const slice = el("span", { hue, title: `${part.title}: ${shareOf(part)}` });
    slice.style.width = shareOf(part);
    return slice;
  });
  return el("div", { class: "budget", "aria-hidden": "true" }, slices);
}

function budgetTable(parts) {
  const cells = (tag, values) => el("tr", {}, values.map((value) => el(tag, {}, value)));
  const orDash = (value) => (value ? number(value) : "–");
  const lines = parts.map((part, hue) => {
    const title = el("span", { class: "kind", hue }, part.title);
    return cells("td", [title, number(part.size), shareOf(part), orDash(part.shown), orDash(part.left_out)]);
  });
  return el("table", {}, cells("th", ["Section", "Bytes", "Of the budget", "Shown", "Left out"]), lines);
}

// A fact's line links to the fact, and keeps its own direction after the id and date.
function packLine(line) {
  const [, id, date, text] = line.match(/^- \[([a-z0-9]{6}) ([^\]]*)\] (.*\n?)$/s) ?? [];
  if (!byId.has(id)) return line;
  const words = text.trimEnd();
  const link = el("a", { href: `#pack/${id}`, "data-id": id }, id);
  return el("span", { class: "told" }, "- [", link, ` ${date}] `, written("bdi", {}, words), text.slice(words.length));
}

function leftOutList() {
  const leftOut = data.facts.filter((fact) => fact.left_out).sort(strongestFirst);
  if (!leftOut.length) return null;
  return [
    heading("Left out", leftOut.length),
    quiet("Agents can still find these by searching. Pinning puts a fact in the pack, unless it has ended or holds in one folder."),
    paged(leftOut, (fact) => row(fact, { note: WHY_LEFT_OUT[fact.left_out] }), { first: LEFT_OUT_ROWS }),
  ];
}

function drawPack() {
  const { text, limit, size, sections } = data.pack;
  const framing = size - sections.reduce((sum, section) => sum + section.size, 0);
  const parts = [...sections, { title: "Heading and hints", size: framing }].filter((part) => part.size > 0 || part.left_out);
  put($("pack"),
    el("h2", {}, `${number(size)} of ${number(limit)} bytes`),
    budgetBar(parts),
    budgetTable(parts),
    leftOutList(),
    el("h2", {}, "What an agent is told as a session starts"),
    el("pre", {}, text.split(/(?<=\n)/).map(packLine)));
}
