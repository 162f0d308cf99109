// What waits for the user's judgement, and what memory did in the last week.

const REVIEW_ROWS = 15;

const reviewSize = () => Object.values(toReview).flat().length;
const learnedThisWeek = data.facts.filter((fact) => isCurrent(fact) && fact.scope !== "team" && fact.created >= data.week.start).sort(newestFirst);

function pairEntry(pair) {
  const sideOf = (fact, place) => row(fact, { note: `${place ? "newer" : "older"}, added ${fact.date ?? dayOf(fact.created)}` });
  return el("div", { class: "list pair" }, pair.map(sideOf), el("details", {}, el("summary", {}, "Settle this pair"), commandsForPair(pair)));
}

function candidateEntry(fact) {
  const retired = wouldRetire.get(fact.id).map((id, place) => [place > 0 && "; ", written("bdi", {}, byId.get(id).text)]);
  return row(fact, { note: retired.length && el("span", {}, "accepting it retires: ", retired) });
}

function reviewGroup(title, advice, items, draw, kind) {
  return items.length && [heading(title, items.length), quiet(advice), paged(items, draw, { kind, first: REVIEW_ROWS })];
}

function drawReview() {
  put($("review"),
    !reviewSize() && quiet("Nothing to review."),
    reviewGroup("Candidates", "No agent is told one until you accept it, and those that you leave expire.", toReview.candidates, candidateEntry),
    reviewGroup("Conflicts", "Each pair may disagree, and agents are told both.", toReview.conflicts, pairEntry, "pairs"),
    reviewGroup("Much alike", "The newer may have taken the older one's place. Until you choose, agents are told both.", toReview.lookAlikes, pairEntry, "pairs"));
}

function drawWeek() {
  const { start, lines } = data.week;
  put($("week"),
    el("h2", {}, `${dayOf(start)} to ${dayOf(data.written)}`),
    lines.length ? el("ul", { class: "done" }, lines.map((line) => el("li", {}, line))) : quiet("Memory did nothing in this project in these seven days."),
    learnedThisWeek.length && [heading("Learned", learnedThisWeek.length), quiet("Correct or archive what is wrong."), paged(learnedThisWeek, row)]);
}
