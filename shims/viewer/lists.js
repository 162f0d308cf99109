// The views that are lists: facts, tasks, sessions and the pack.

const FILTERS = { status: "Any status", kind: "Any kind", scope: "Any scope" };
const ORDERS = {
  "Newest first": (a, b) => b.created - a.created,
  "Strongest first": (a, b) => b.score - a.score || b.created - a.created,
  "Most used first": (a, b) => (b.uses ?? 0) - (a.uses ?? 0) || b.created - a.created,
};
const tasks = data.facts.filter((fact) => fact.kind === "action-item" && isCurrent(fact));

function drawFacts() {
  for (const [field, any] of Object.entries(FILTERS)) {
    const groups = [...grouped(data.facts, (fact) => [fact[field]])].sort((a, b) => b[1].length - a[1].length);
    put($(field), new Option(any, ""), groups.map(([value, facts]) => new Option(`${value} (${number(facts.length)})`, value)));
  }
  if (data.facts.some((fact) => fact.status === "active")) $("status").value = "active";
  put($("order"), Object.keys(ORDERS).map((name) => new Option(name)));
  $("facts").addEventListener("input", drawMatches);
  drawMatches();
}

function searched(fact) {
  const tags = (fact.tags ?? []).map((tag) => `#${tag}`);
  return (fact.searched ??= folded([fact.id, fact.text, fact.detail, fact.owner, fact.tool, ...tags].join("\n")));
}

function drawMatches() {
  const words = $("search").value.split(/\s+/).filter(Boolean);
  const wanted = words.map(folded);
  const chosen = Object.keys(FILTERS).map((field) => [field, $(field).value]).filter(([, value]) => value);
  const worded = data.facts.filter((fact) => wanted.every((word) => searched(fact).includes(word)));
  const found = worded.filter((fact) => chosen.every(([field, value]) => fact[field] === value));
  const hidden = worded.length - found.length;
  $("found").textContent = data.facts.length
    ? count(found.length, "fact") + (hidden ? `; the filters hide ${number(hidden)} more` : "")
    : "Nothing is stored yet. Tell an agent “remember that…”, or run memory add.";
  put($("rows"), paged(found.sort(ORDERS[$("order").value]), (fact) => row(fact, { words })));
  $("views").scrollTop = 0;
}

function drawTasks() {
  const due = (task) => (/^\d{4}-/.test(task.due) ? task.due : "9999");
  const open = tasks.filter((task) => task.status === "active").sort((a, b) => due(a).localeCompare(due(b)));
  const groups = {
    Overdue: open.filter((task) => due(task) < data.today),
    Open: open.filter((task) => due(task) >= data.today),
    Done: tasks.filter((task) => task.status === "done").reverse(),
  };
  const shown = Object.entries(groups).filter(([, group]) => group.length);
  put($("tasks"), shown.map(([title, group]) => [el("h2", {}, `${title} · ${number(group.length)}`), paged(group, row)]),
    !tasks.length && quiet("No tasks yet. Say “Priya will send the report by Friday”, or use memory tasks."));
}

function drawSessions() {
  const taught = grouped(data.facts, (fact) => (fact.session ? [fact.session] : []));
  const days = grouped(data.sessions, (session) => [when(session.started, { dateStyle: "full" })]);
  const day = ([title, sessions]) => el("div", {}, el("h2", {}, title),
    sessions.map((session) => sessionEntry(session, taught.get(session.id) ?? [])));
  put($("sessions"), paged([...days], day, "days"), !days.size && quiet("No sessions yet. memory ingest reads past ones."));
}

function sessionEntry(session, facts) {
  const minutes = Math.round((session.ended - session.started) / 60);
  const lasted = minutes < 120 ? `${minutes} min` : minutes < 2880 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / 1440)} days`;
  const counts = ["prompt", "edit", "command"].map((noun) => session[`${noun}s`] && count(session[`${noun}s`], noun));
  const about = [when(session.started, { timeStyle: "short" }), session.tool, minutes && lasted, ...counts];
  return el("div", { class: "session" },
    el("div", {}, session.title || facts[0]?.source || "A session with no prompt"),
    el("span", { class: "meta" }, about.map((text) => text && el("span", {}, text))),
    paged(facts, row));
}

function drawPack() {
  const { text, limit, size, sections } = data.pack;
  const framing = size - sections.reduce((sum, section) => sum + section.size, 0);
  const parts = [...sections, { title: "Heading and hints", size: framing }].filter((part) => part.size > 0 || part.left_out);
  const share = (part) => `${((100 * part.size) / limit).toFixed(1)}%`;
  const slice = (part, hue) => {
    const node = el("span", { hue, title: `${part.title}: ${share(part)}` });
    node.style.width = share(part);
    return node;
  };
  const cells = (tag, values) => el("tr", {}, values.map((value) => el(tag, {}, value)));
  const line = (part, hue) => cells("td", [el("span", { class: "kind", hue }, part.title), number(part.size), share(part),
    ...[part.shown, part.left_out].map((value) => (value ? number(value) : "–"))]);
  put($("pack"),
    el("h2", {}, `${number(size)} of ${number(limit)} bytes`),
    el("div", { class: "budget", "aria-hidden": "true" }, parts.map(slice)),
    el("table", {}, cells("th", ["Section", "Bytes", "Of the budget", "Shown", "Left out"]), parts.map(line)),
    el("h2", {}, "What an agent is told as a session starts"),
    el("pre", {}, text.split(/\b([a-z0-9]{6})\b/).map((part) => (byId.has(part) ? el("a", { href: `#pack/${part}` }, part) : part))));
}
