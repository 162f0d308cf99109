// What the page knows, and the questions that several views ask of it.
"use strict";

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);

function grouped(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
  }
  return groups;
}

const byId = new Map(data.facts.map((fact) => [fact.id, fact]));
const holders = grouped(data.facts, (fact) => fact.names ?? []);
const sessionById = new Map(data.sessions.map((session) => [session.id, session]));

const isActive = (fact) => fact.status === "active";
const isCurrent = (fact) => isActive(fact) || fact.status === "done";
const isTask = (fact) => fact.kind === "action-item";
const isCandidate = (fact) => fact.status === "candidate";
const newestFirst = (one, other) => other.created - one.created;
const strongestFirst = (one, other) => other.score - one.score || newestFirst(one, other);

// Dates go by the reader's clock, since the page may be read long after it was written.
function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60000).toISOString().slice(0, 10);
}

const dueDay = (task) => task.due?.match(/^\d{4}-\d\d-\d\d/)?.[0];
const isOverdue = (task) => isActive(task) && dueDay(task) < today();
const hasEnded = (fact) => fact.until < today();
const isGuard = (fact) => fact.rule && fact.before;

// What `memory review --list` shows. A pair is the older fact and the newer.
const pairsOf = (pairs) => pairs.map((ids) => ids.map((id) => byId.get(id)));
const toReview = {
  candidates: data.review.candidates.map(([id]) => byId.get(id)),
  conflicts: pairsOf(data.review.conflicts),
  lookAlikes: pairsOf(data.review.look_alikes),
};
const wouldRetire = new Map(data.review.candidates.map(([id, ...others]) => [id, others]));
const conflictsOf = grouped(toReview.conflicts, (pair) => pair);
const lookAlikesOf = grouped(toReview.lookAlikes, (pair) => pair);
const inConflict = (fact) => conflictsOf.has(fact);

// Search ignores letter case and accents, and a query is never a pattern.
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (query) => query.split(/\s+/).filter(Boolean);

function holdingWords(items, words, textsOf) {
  const wanted = words.map(folded);
  return items.filter((item) => {
    item.searched ??= folded(textsOf(item).join("\n"));
    return wanted.every((word) => item.searched.includes(word));
  });
}

function factsHolding(words) {
  const tagsOf = (fact) => (fact.tags ?? []).map((tag) => `#${tag}`);
  return holdingWords(data.facts, words, (fact) => [fact.id, fact.text, fact.detail, fact.owner, fact.tool, fact.before, fact.folder, fact.branch, ...tagsOf(fact)]);
}
