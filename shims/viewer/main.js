// The address says what is shown (#view, #view/id or #graph/name/NAME), so Back works. Keys do the rest.

const VIEWS = {
  facts: { title: "Facts", draw: drawFacts, size: data.facts.filter((fact) => fact.status === "active").length },
  tasks: { title: "Tasks", draw: drawTasks, size: tasks.filter((task) => task.status === "active").length },
  sessions: { title: "Sessions", draw: drawSessions, size: data.sessions.length },
  graph: { title: "Graph", draw: drawGraph, always: true },
  pack: { title: "Pack", draw: drawPack },
};

function readRoute() {
  const [view, id, encoded] = location.hash.slice(1).split("/");
  const name = encoded && [...holders.keys()].find((known) => encodeURIComponent(known) === encoded);
  Object.assign(route, { view: Object.hasOwn(VIEWS, view) ? view : "facts", fact: byId.get(id) ?? null, name: name || null });
}

function show() {
  const before = route.view, inGraph = $("graph").contains(document.activeElement);
  readRoute();
  const view = VIEWS[route.view];
  for (const name of Object.keys(VIEWS)) $(name).hidden = name !== route.view;
  if (view.always || !view.drawn) view.draw();
  view.drawn = true;
  if (before !== route.view) $("views").scrollTop = 0;
  for (const node of document.querySelectorAll("#tabs a, #views .row")) {
    const current = node.dataset.id ? node.dataset.id === route.fact?.id : node.hash === `#${route.view}`;
    current ? node.setAttribute("aria-current", "true") : node.removeAttribute("aria-current");
  }
  if (inGraph) $("graph").querySelector("svg [aria-current]")?.focus();
  drawDetail();
}

// Stepping through a list replaces the address, so that it does not fill the history.
function step(by) {
  const rows = [...$(route.view).querySelectorAll(route.view === "graph" ? "svg a" : ".row")];
  const focused = rows.indexOf(document.activeElement);
  const here = focused < 0 && document.activeElement !== $("search") ? rows.findIndex((node) => node.hasAttribute("aria-current")) : focused;
  const next = rows[Math.max(0, here + by)];
  next?.focus();
  if (next?.dataset.id) location.replace(next.hash);
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}

function focusSearch() {
  if (route.view !== "facts") location.hash = "#facts";
  show();
  $("search").focus();
  $("search").select();
}

function action({ key, target }) {
  if (target === $("search")) return { ArrowDown: () => step(1), Enter: () => step(1) }[key];
  if (target.tagName === "SELECT") return undefined;
  const arrows = !$("detail").contains(target) && route.view !== "pack";
  return {
    ...Object.fromEntries(Object.keys(VIEWS).map((name, n) => [n + 1, () => (location.hash = `#${name}`)])),
    "/": focusSearch,
    j: () => step(1),
    k: () => step(-1),
    ArrowDown: arrows && (() => step(1)),
    ArrowUp: arrows && (() => step(-1)),
    Enter: target.matches("#views .row[aria-current]") && (() => $("detail").focus()),
    Escape: () => step(0),
    g: route.fact && (() => (location.hash = `#graph/${route.fact.id}`)),
    t: switchTheme,
  }[key];
}

addEventListener("keydown", (event) => {
  const act = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing) && action(event);
  if (act) event.preventDefault(), act();
});
addEventListener("hashchange", show);
$("theme").addEventListener("click", switchTheme);
document.title = `${data.project} · silly-memory`;
$("project").textContent = data.project;
$("written").textContent = `memory on ${when(data.written, { dateStyle: "medium" })}`;
put($("tabs"), Object.entries(VIEWS).map(([name, { title, size }]) => el("a", { href: `#${name}` }, title, size && el("small", {}, number(size)))));
show();
