// The address says what is shown: #view, #view/ID for a fact, or #view/name/NAME for a name or a session.

const VIEWS = {
  facts: { title: "Facts", draw: drawFacts, size: data.facts.filter(isActive).length },
  tasks: { title: "Tasks", draw: drawTasks, size: tasks.filter(isActive).length },
  sessions: { title: "Sessions", draw: drawSessions, size: data.sessions.length },
  graph: { title: "Graph", draw: drawGraph },
  pack: { title: "Pack", draw: drawPack },
  review: { title: "Review", draw: drawReview, size: reviewSize() },
  week: { title: "Week", draw: drawWeek },
};
const SETTLE_MILLISECONDS = 200;

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return "";
  }
}

function readRoute() {
  const [view, id, name = ""] = location.hash.slice(1).split("/");
  route.view = Object.hasOwn(VIEWS, view) ? view : "facts";
  route.fact = byId.get(id) ?? null;
  route.name = decoded(name) || null;
}

function markCurrent() {
  for (const node of document.querySelectorAll("#tabs a, #views [data-id]")) {
    const isChosen = node.dataset.id ? node.dataset.id === route.fact?.id : node.hash === `#${route.view}`;
    if (isChosen) {
      node.setAttribute("aria-current", "true");
    } else {
      node.removeAttribute("aria-current");
    }
  }
}

// The session that the address names, however far down its list it is.
function scrollToNamed() {
  const find = () => [...$(route.view).querySelectorAll("[data-name]")].find((node) => node.dataset.name === route.name);
  const more = moreButtons().at(-1);
  while (!find() && more && !more.hidden) more.click();
  find()?.classList.add("named");
  find()?.scrollIntoView();
}

// `place` is where the reader was, when they come back to an address.
function show(place) {
  const before = route.view;
  readRoute();
  if (place) {
    restoreControls(place);
  } else if (route.view === "sessions" && route.name) {
    $("session-search").value = "";
  }
  if (before !== route.view) picked.clear();
  showsPicked = false;
  for (const name of Object.keys(VIEWS)) $(name).hidden = name !== route.view;
  drawDetail();
  if (place || before !== route.view || route.view === "graph" || route.name) drawView(place);
  markCurrent();
  placePanel();
}

function redraw() {
  VIEWS[route.view].draw();
  markCurrent();
  placePanel();
}

function drawView(place) {
  redraw();
  $("views").scrollTop = 0;
  if (!isTyping(document.activeElement) || document.activeElement.closest("[hidden]")) focusList();
  if (route.name && route.view !== "graph") scrollToNamed();
  if (place) restoreScroll(place);
}

function goTo(address, { replace = false } = {}) {
  if (replace) {
    keepPlace(address);
  } else if (address !== location.hash) {
    keepPlace();
    history.pushState(null, "", address);
  }
  show(null);
  keepPlace();
}

function closePanel() {
  const link = currentLink();
  for (const fact of [...picked]) togglePick(fact);
  if (route.fact) goTo(`#${route.view}`, { replace: true });
  (link?.isConnected ? link : $("views")).focus();
}

function togglePick(fact) {
  if (!picked.delete(fact)) picked.add(fact);
  for (const box of document.querySelectorAll(`[data-pick="${fact.id}"]`)) box.checked = picked.has(fact);
  showsPicked = picked.size > 0 && !narrow.matches; // there the panel would push the next box away
  drawDetail();
  placePanel();
}

function showPicked() {
  showsPicked = true;
  drawDetail();
  placePanel();
  panel.focus();
}

// Closing the panel under another row moves this one, so the list is scrolled to keep it under the finger.
function follow(link) {
  const wasInPanel = panel.contains(link);
  const { top } = link.getBoundingClientRect();
  if (!wasInPanel) link.focus({ preventScroll: true });
  goTo(link.hash);
  if (!narrow.matches) return;
  if (link.checkVisibility()) {
    $("views").scrollTop += link.getBoundingClientRect().top - top;
  } else if (wasInPanel && route.fact) {
    panel.scrollIntoView();
  }
}

function onClick(event) {
  const link = event.target.closest("a");
  if (event.target.dataset.pick) {
    togglePick(byId.get(event.target.dataset.pick));
  } else if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    follow(link);
  }
}

function onInput({ target }) {
  if (!CONTROLS.includes(target.id)) return;
  if (route.view === "graph") {
    drawNames();
  } else {
    if (narrow.matches) goTo(`#${route.view}`, { replace: true }); // the results come first
    redraw();
    $("views").scrollTop = 0;
  }
  keepPlace();
}

function afterSettling(act) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, SETTLE_MILLISECONDS);
  };
}

function listen() {
  addEventListener("keydown", onKey);
  addEventListener("click", onClick);
  addEventListener("input", onInput);
  addEventListener("popstate", () => show(history.state));
  narrow.addEventListener("change", redraw);
  $("views").addEventListener("scroll", afterSettling(() => keepPlace()));
  $("theme").addEventListener("click", switchTheme);
  $("zoom-in").addEventListener("click", () => zoomBy(1));
  $("zoom-out").addEventListener("click", () => zoomBy(-1));
}

function start() {
  const tab = ([name, { title, size }]) => el("a", { href: `#${name}` }, title, size && el("small", {}, number(size)));
  document.title = `${data.project} · silly-memory`;
  $("project").textContent = data.project;
  $("written").textContent = `memory on ${dayOf(data.written)}`;
  put($("tabs"), Object.entries(VIEWS).map(tab));
  restoreTheme();
  prepareFacts();
  listen();
  route.view = "";
  show(history.state);
}

start();
