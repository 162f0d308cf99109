// The side panel: one fact, where it came from and what to do with it; or the commands for several.

const ORIGINS = {
  explicit: "You asked for it to be remembered",
  agent: "Noted by the agent",
  stated: "You said so in a session",
  learned: "Guessed from a prompt, and not confirmed",
  proposed: "Found in a session, for you to review",
  hand: "Written in the bank",
  profile: "Copied from your profile",
  team: "Shared in the repository",
  edit: "An earlier wording of the fact that took its place",
  "1.0": "Carried over from silly-memory 1.0",
};
const CHANGES = { "replaced by": "took its place", replaces: "was replaced by this" };
const KEYS = [
  ["/", "search"],
  ["j  k", "next and previous, as do the arrows"],
  ["x", "pick the fact, to act on several"],
  ["Enter", "go to this panel"],
  ["Esc", "back to the list; again to close the panel"],
  ["g", "show the fact in the graph"],
  ["+  -", "zoom the graph"],
  ["1 – 7", "change view"],
  ["t", "light or dark"],
];
const MOST_RELATED = 8;

let showsPicked = false; // the panel is about the ticked facts, and then those are the highlighted rows

function drawDetail() {
  const close = el("button", { class: "close", type: "button", "aria-label": "Close the panel", click: closePanel }, "×");
  const content = showsPicked ? describeSeveral([...picked]) : route.fact && describe(route.fact);
  put(panel, content ? [close, content] : welcome());
  panel.classList.toggle("idle", !content);
  panel.scrollTop = 0;
  document.body.classList.toggle("picking", showsPicked);
  put($("ticks"), `${count(picked.size, "fact")} picked`, el("button", { type: "button", click: showPicked }, "Show commands"));
  $("ticks").hidden = showsPicked || !picked.size;
}

// In a narrow window the panel opens under the chosen row, so that it covers nothing.
function placePanel() {
  const view = $(route.view);
  if (!narrow.matches) return $("views").nextElementSibling === panel || $("views").after(panel);
  const link = showsPicked ? null : currentLink();
  const holder = link?.closest(".node") ? $("under-graph") : link?.closest(".entry, .told");
  if (holder && holder !== panel.parentNode) holder.append(panel);
  if (!holder && (showsPicked || !view.contains(panel))) view.prepend(panel);
}

function block(title, ...content) {
  return present(content).length && [el("h2", {}, title), content];
}

function notedLinks(pairs) {
  return pairs.length && el("div", { class: "list" }, pairs.map(([id, note]) => factLink(byId.get(id), { note })));
}

function welcome() {
  const opening = data.facts.length
    ? "Choose a fact to see where it came from, and how to change it."
    : "Facts appear here as you work with your agents. To learn from past sessions, run memory ingest and then memory distill.";
  return [
    el("p", { class: "statement" }, opening),
    quiet(`A snapshot of ${data.root}. Run memory view again for a fresh one.`),
    block("Keys", definitions(KEYS.map(([key, does]) => [el("kbd", {}, key), does]))),
  ];
}

function describeSeveral(facts) {
  return [
    el("p", { class: "statement" }, `${count(facts.length, "fact")} picked`),
    block("What you can do", commandsFor(facts)),
    block("Picked", el("ul", {}, facts.map((fact) => written("li", { class: "text" }, fact.text)))),
  ];
}

function describe(fact) {
  const names = (fact.names ?? []).map((name) => el("a", { href: linkTo("graph", name) }, el("bdi", {}, name), ` · ${holders.get(name).length}`));
  const history = (fact.history ?? []).map(([at, what]) => [dayOf(at), what]);
  return [
    written("p", { class: "statement", tabindex: 0 }, fact.text),
    labels(fact),
    block("Where it came from", source(fact)),
    block("You said it in these prompts", evidence(fact)),
    block("When it applies", conditions(fact)),
    block("Changes", notedLinks(changes(fact))),
    block("In conflict with", rivals(fact, conflictsOf)),
    block("Much like", rivals(fact, lookAlikesOf)),
    block("What you can do", whereToEdit(fact), commandsFor([fact])),
    block("Page", fact.detail && written("pre", {}, fact.detail)),
    block("Details", particulars(fact)),
    block("Linked", names.length && el("p", { class: "chips" }, names), notedLinks(related(fact))),
    block("History", history.length && definitions(history)),
  ];
}

function originOf(fact) {
  if (fact.habit) return "A habit that memory tidy found in your prompts";
  if (fact.mirrors) return `Follows ${fact.tool}'s own memory, in ${fact.mirrors}`;
  return ORIGINS[fact.origin] ?? fact.origin;
}

function evidence(fact) {
  const quoted = (fact.evidence ?? []).map(({ text, at, session }) => {
    const day = sessionById.has(session) ? el("a", { href: linkTo("sessions", session) }, dayOf(at)) : dayOf(at);
    return [quiet(day), written("blockquote", {}, text)];
  });
  return [quoted, fact.lost_evidence && quiet(`History no longer holds ${count(fact.lost_evidence, "prompt")} that showed it.`)];
}

function conditions(fact) {
  const code = (text) => el("code", {}, text);
  const moment = fact.holds_back ? ". The first time in a session, that command is held back and the agent is shown this rule." : ". It is offered then, and holds nothing back.";
  const lines = [
    fact.rule && fact.in_pack && "Agents are told it first, as a standing wish of yours.",
    isGuard(fact) && ["Before ", code(fact.before), data.guards ? moment : ". Guards are turned off."],
    fact.folder && ["Only in ", code(fact.folder), "."],
    fact.until && `${hasEnded(fact) ? "It held" : "It holds"} until ${fact.until}.`,
    fact.branch && ["It replaced a fact on the branch ", code(fact.branch), ", which is not known to be merged."],
    fact.covered && [code(fact.covered.replaceAll("\n", ", ")), " says it too, so a tool that reads that is not told."],
  ];
  return lines.filter(Boolean).map((line) => el("p", { class: "condition" }, line));
}

function rivals(fact, pairsByFact) {
  return (pairsByFact.get(fact) ?? []).map((pair) => {
    const [older, newer] = pair;
    const other = fact === older ? factLink(newer, { note: "newer" }) : factLink(older, { note: "older" });
    return el("div", { class: "list pair" }, other, el("details", {}, el("summary", {}, "Settle this pair"), commandsForPair(pair)));
  });
}

// After a rewording, the prompt accounts only for the words that the fact had at first.
function source(fact) {
  const { reworded } = fact;
  const origin = reworded ? `${reworded.by} on ${dayOf(reworded.at)}` : originOf(fact);
  const quotation = (title, text) => text && [quiet(title), written("blockquote", {}, text)];
  return [
    el("p", { class: "origin" }, origin),
    quotation(reworded ? "Its first wording came from this prompt" : "The prompt", fact.prompt),
    quotation(reworded ? "and this reply" : "The reply", fact.reply),
    sessionLine(fact),
  ];
}

function sessionLine(fact) {
  const session = sessionById.get(fact.session);
  if (!session) return fact.session && quiet(`Said in ${fact.tool ?? "a tool"}, in a session that this project's history does not hold.`);
  const link = el("a", { href: linkTo("sessions", session.id) }, written("bdi", {}, titleOf(session)));
  return quiet(`Session of ${dayOf(session.started)}`, session.tool && ` in ${session.tool}`, ": ", link);
}

function strength(fact) {
  const counts = [fact.reinforced && `said again ${count(fact.reinforced, "time")}`, fact.uses && `used ${count(fact.uses, "time")}`];
  const fading = fact.fades ? "This one fades slowly unless it is said again or used." : "This one does not fade.";
  return [[`${fact.score.toFixed(2)} of 1`, ...counts].filter(Boolean).join(", "), quiet(`Stronger facts come first in the pack. ${fading}`)];
}

function particulars(fact) {
  return definitions([
    ["Strength", strength(fact)],
    ["Not in the pack", WHY_LEFT_OUT[fact.left_out]],
    ["Last checked", fact.checked && dayOf(fact.checked)],
    ["Tags", fact.tags?.map((tag) => `#${tag}`).join(" ")],
    ["File", el("code", {}, fact.path)],
    ["Id", el("code", {}, fact.id)],
  ]);
}

function changes(fact) {
  const found = (fact.links ?? []).filter(([, why]) => why in CHANGES).map(([id, why]) => [id, CHANGES[why]]);
  return [...found, ...(wouldRetire.get(fact.id) ?? []).map((id) => [id, "is retired if you accept this"])];
}

// Facts that share a rare name come before those that share a common one.
function related(fact) {
  const links = (fact.links ?? []).filter(([, why]) => !(why in CHANGES));
  const rarestFirst = [...(fact.names ?? [])].sort((one, other) => holders.get(one).length - holders.get(other).length);
  for (const name of rarestFirst) {
    for (const other of holders.get(name).slice(-MOST_RELATED - 1)) links.push([other.id, `shares ${name}`]);
  }
  const reasons = grouped(links, ([id]) => [id]);
  reasons.delete(fact.id);
  return [...reasons].slice(0, MOST_RELATED).map(([id, found]) => [id, found.map(([, why]) => why).join("; ")]);
}
