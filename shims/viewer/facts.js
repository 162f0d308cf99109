// The list of facts, with its search and filters.

const FIELD_FILTERS = { status: "Any status", kind: "Any kind", scope: "Any scope" };
const MARKS = {
  rule: (fact) => fact.rule,
  guard: isGuard,
  habit: (fact) => fact.habit,
  "in one folder": (fact) => fact.folder,
  "on a branch": (fact) => fact.branch,
  "with an end date": (fact) => fact.until,
  "in conflict": inConflict,
  "noted by the agent": (fact) => fact.origin === "agent",
  pinned: (fact) => fact.pinned,
  "in the pack": (fact) => fact.in_pack,
  "left out of the pack": (fact) => fact.left_out,
  "names a missing file": (fact) => fact.stale,
};
const ORDERS = {
  "Newest first": newestFirst,
  "Strongest first": strongestFirst,
  "Most used first": (one, other) => (other.uses ?? 0) - (one.uses ?? 0) || newestFirst(one, other),
};

const countedOption = (value, size) => new Option(`${value} (${number(size)})`, value);

function prepareFacts() {
  for (const [field, any] of Object.entries(FIELD_FILTERS)) {
    const groups = [...grouped(data.facts, (fact) => [fact[field]])].sort(([, one], [, other]) => other.length - one.length);
    put($(field), new Option(any, ""), groups.map(([value, facts]) => countedOption(value, facts.length)));
  }
  if (data.facts.some(isActive)) $("status").value = "active";
  const marks = Object.entries(MARKS).map(([name, has]) => [name, data.facts.filter(isCurrent).filter(has).length]);
  put($("mark"), new Option("Any mark", ""), marks.filter(([, size]) => size).map(([name, size]) => countedOption(name, size)));
  put($("order"), Object.keys(ORDERS).map((name) => new Option(name)));
}

function passesFilters(fact) {
  const hasMark = MARKS[$("mark").value];
  if (hasMark && !hasMark(fact)) return false;
  return Object.keys(FIELD_FILTERS).every((field) => !$(field).value || fact[field] === $(field).value);
}

function summaryChips() {
  const rules = data.facts.filter((fact) => isActive(fact) && fact.rule).length;
  const onlyRules = $("mark").value === "rule";

  function toggleRules() {
    $("mark").value = onlyRules ? "" : "rule";
    $("mark").dispatchEvent(new Event("input", { bubbles: true }));
  }

  return [
    reviewSize() && el("a", { href: "#review", class: "alert" }, `To review: ${number(reviewSize())}`),
    rules && el("button", { type: "button", "aria-pressed": String(onlyRules), click: toggleRules }, `Rules: ${number(rules)}`),
    learnedThisWeek.length && el("a", { href: "#week" }, `Learned this week: ${number(learnedThisWeek.length)}`),
  ];
}

function drawFacts() {
  const words = wordsOf($("search").value);
  const matching = factsHolding(words);
  const found = matching.filter(passesFilters).sort(ORDERS[$("order").value]);
  put($("summary"), summaryChips());
  put($("found"), foundLine(found.length, matching.length - found.length));
  put($("rows"), paged(found, (fact) => row(fact, { words })));
}

function foundLine(shown, hidden) {
  if (!data.facts.length) return "Nothing is stored yet. Tell an agent “remember that…”, or run memory add.";
  return count(shown, "fact") + (hidden ? `; the filters hide ${number(hidden)} more` : "");
}
