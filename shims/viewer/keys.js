// The keyboard.

const SEARCH_BOXES = { facts: "search", sessions: "session-search", graph: "name-search" };

const stops = () => [...$(route.view).querySelectorAll(".node, .row, .told > a")].filter((node) => !panel.contains(node));
const isTyping = (target) => target.matches("input[type=search]");

// One fact may stand in several rows, and then the one that has the focus counts.
function currentLink() {
  const current = stops().filter((node) => node.hasAttribute("aria-current"));
  return current.find((node) => node === document.activeElement) ?? current.find((node) => node.parentNode.contains(panel)) ?? current[0];
}

function currentStop() {
  const all = stops();
  if (all.includes(document.activeElement)) return document.activeElement;
  return isTyping(document.activeElement) ? null : currentLink();
}

// A step from the last row that is drawn draws more.
function drawMoreAfter(stop) {
  for (const button of moreButtons()) {
    const last = stops().findLast((node) => button.previousElementSibling.contains(node));
    if (!button.hidden && stop === last) button.click();
  }
}

// Stepping replaces the address, so that it does not fill the history. In the graph it only moves the focus.
function step(by) {
  const here = currentStop();
  if (by > 0) drawMoreAfter(here);
  const all = stops();
  const next = all[Math.max(0, Math.min(all.length - 1, all.indexOf(here) + by))];
  next?.focus();
  if (next?.dataset.id && route.view !== "graph") goTo(next.hash, { replace: true });
}

function focusList() {
  const chosen = currentLink();
  (chosen ?? $("views")).focus({ preventScroll: !chosen });
}

function focusSearch() {
  if (!SEARCH_BOXES[route.view]) goTo("#facts");
  $(SEARCH_BOXES[route.view]).focus();
  $(SEARCH_BOXES[route.view]).select();
}

function leaveSearch() {
  const first = $("names").querySelector("a");
  if (route.view === "graph" && $("name-search").value.trim()) {
    goTo(first.hash);
    focusList();
  } else {
    step(1);
  }
}

function searchAction(key) {
  return { ArrowDown: leaveSearch, Enter: leaveSearch, Escape: focusList }[key];
}

function pageAction(key, target) {
  const inPanel = panel.contains(target);
  const arrowsStep = !inPanel && route.view !== "pack"; // elsewhere they scroll
  const isOnChosen = !inPanel && !panel.matches(".idle") && target.matches("#views, body, [data-id][aria-current]");
  const view = Object.keys(VIEWS)[Number(key) - 1];
  if (view) return () => goTo(`#${view}`);
  return {
    "/": focusSearch,
    j: () => step(1),
    k: () => step(-1),
    ArrowDown: arrowsStep && (() => step(1)),
    ArrowUp: arrowsStep && (() => step(-1)),
    Enter: isOnChosen && (() => panel.focus()),
    Escape: inPanel ? focusList : closePanel,
    x: route.fact && (() => togglePick(route.fact)),
    g: route.fact && (() => goTo(`#graph/${route.fact.id}`)),
    "+": route.view === "graph" && (() => zoomBy(1)),
    "-": route.view === "graph" && (() => zoomBy(-1)),
    t: switchTheme,
  }[key];
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.target.tagName === "SELECT") return;
  const act = isTyping(event.target) ? searchAction(event.key) : pageAction(event.key, event.target);
  if (!act) return;
  event.preventDefault();
  act();
}
