// The graph: facts as cards, and the names that they share as pills. A node is a fact, or a name as a string.
// Nodes stand in columns and lines run only in the gaps between those, so that none passes behind a node.

const ZOOMS = [0.7, 0.85, 1, 1.25, 1.5];
const MOST_NODES = 14;
const MOST_NAMES = 32;
const MOST_HOPS = 2;
const MOST_SUGGESTED = 12;

let zoom = 1;

const isName = (node) => typeof node === "string";
const commonestFirst = [...holders.keys()].sort((one, other) => holders.get(other).length - holders.get(one).length);
const shape = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// A word that was not recognised as a name is looked up in the facts' text.
function factsNaming(name) {
  return holders.get(name) ?? factsHolding(wordsOf(name)).filter(isCurrent);
}

function neighbours(node) {
  if (isName(node)) return [...factsNaming(node)].reverse();
  const isWorthDrawing = (name) => holders.get(name).length > 1 || folded(node.owner ?? "").includes(folded(name));
  return [...(node.names ?? []).filter(isWorthDrawing), ...(node.links ?? []).map(([id]) => byId.get(id))];
}

// The nodes at each distance from `start`. Those of a level take turns, so that one busy name cannot take all the room.
function levelsAround(start, most) {
  const seen = new Set([start]);
  const levels = [[start]];
  while (levels.length <= MOST_HOPS && seen.size < most) {
    const queues = levels.at(-1).map((node) => neighbours(node).slice(0, 2 * most));
    const children = queues.map(() => []);
    while (seen.size < most && queues.some((queue) => queue.length)) {
      queues.forEach((queue, parent) => {
        const node = queue.shift();
        if (!node || seen.has(node) || seen.size >= most) return;
        seen.add(node);
        children[parent].push(node);
      });
    }
    levels.push(children.flat());
  }
  return levels.filter((level) => level.length);
}

function edgesAmong(nodes) {
  const edges = [];
  nodes.forEach((from, place) => {
    const linked = new Set(neighbours(from));
    for (const to of nodes.slice(place + 1)) {
      const namesIt = isName(to) && !isName(from) && factsNaming(to).includes(from);
      if (linked.has(to) || namesIt) edges.push({ from, to, isDirect: !isName(from) && !isName(to) });
    }
  });
  return edges;
}

// In the overview, two names are joined where one fact holds both.
function edgesAmongNames(names) {
  const edges = [];
  names.forEach((from, place) => {
    const beside = new Set(holders.get(from).flatMap((fact) => fact.names));
    edges.push(...names.slice(place + 1).filter((to) => beside.has(to)).map((to) => ({ from, to })));
  });
  return edges;
}

function nodeLink(node, focus) {
  const current = { "aria-current": node === focus && "true" };
  if (isName(node)) {
    const size = el("small", {}, number(factsNaming(node).length));
    return el("a", { ...current, class: "node name", href: linkTo("graph", node), title: node }, el("bdi", { class: "text" }, wrappable(node)), size);
  }
  const attributes = { class: isCurrent(node) ? "node card" : "node card retired", href: `#graph/${node.id}`, "data-id": node.id, title: node.text, hue: hueOf(node) };
  return el("a", { ...current, ...attributes }, written("span", { class: "text" }, node.text));
}

// From the side of one node to the side of another: across a gap, or out into it and back.
function curve(one, other) {
  const [left, right] = one.offsetLeft <= other.offsetLeft ? [one, other] : [other, one];
  const middle = (node) => node.offsetTop + node.offsetHeight / 2;
  const column = left.parentNode;
  const gap = parseFloat(getComputedStyle(column.parentNode).columnGap);
  const [top, bottom] = [middle(left), middle(right)];
  const opensLeft = column === right.parentNode && !column.nextElementSibling;
  const x = left.offsetLeft + (opensLeft ? 0 : left.offsetWidth);
  if (column !== right.parentNode) return `M${x} ${top}C${x + gap / 2} ${top} ${x + gap / 2} ${bottom} ${right.offsetLeft} ${bottom}`;
  const bulge = x + (opensLeft ? -gap : gap) * Math.min(0.6, 0.15 + Math.abs(bottom - top) / 600);
  return `M${x} ${top}C${bulge} ${top} ${bulge} ${bottom} ${x} ${bottom}`;
}

// The lines are drawn once the browser has laid the nodes out, and again whenever that changes.
function canvas(columns, edges, focus) {
  const lines = edges.map((edge) => shape("path", { class: edge.isDirect && "direct" }));
  const light = (node) => lines.forEach((line, place) => line.classList.toggle("lit", [edges[place].from, edges[place].to].includes(node)));
  const links = new Map(columns.flat().map((node) => [node, fill(nodeLink(node, focus), { focus: () => light(node), mouseenter: () => light(node) }, [])]));
  const drawColumn = (nodes) => el("div", { class: nodes.every(isName) ? "column names" : "column" }, nodes.map((node) => links.get(node)));
  const drawn = el("div", { class: "canvas", role: "group", "aria-label": "Linked facts" }, shape("svg", { "aria-hidden": "true" }, lines), columns.map(drawColumn));
  const drawLines = () => edges.forEach(({ from, to }, place) => lines[place].setAttribute("d", curve(links.get(from), links.get(to))));
  new ResizeObserver(() => drawn.isConnected && drawLines()).observe(drawn);
  drawn.style.zoom = zoom;
  light(focus);
  return drawn;
}

function graphKey(facts) {
  const kinds = [...grouped(facts, (fact) => [fact.kind])].map(([kind, [fact]]) => el("span", { class: "kind", hue: hueOf(fact) }, kind));
  const marks = facts.length
    ? [["shared", "names it, or owns the task"], ["direct", "replaces, links to or is worded alike"]]
    : [["shared", "named in one fact; choose a name to see its facts"]];
  return el("p", { class: "meta key" }, kinds, marks.map(([line, meaning]) => el("span", { class: `line ${line}` }, meaning)));
}

function namesMatching(query) {
  const found = commonestFirst.filter((name) => folded(name).includes(folded(query)));
  const exact = found.filter((name) => folded(name) === folded(query));
  return [...new Set([...exact, ...found, ...(query && !exact.length ? [query] : [])])].slice(0, MOST_SUGGESTED);
}

function drawNames() {
  const query = $("name-search").value.trim();
  const chip = (href, text, isChosen) => el("a", { href, "aria-current": isChosen && "true" }, el("bdi", {}, text));
  const names = namesMatching(query).map((name) => chip(linkTo("graph", name), name, name === route.name));
  put($("names"), !query && chip("#graph", "Overview", !route.fact && !route.name), names);
}

function overview(room) {
  const names = commonestFirst.slice(0, MOST_NAMES * room);
  if (!names.length) return quiet("No links yet. Facts link when they share a name, a file or an identifier.");
  const columns = [0, 1].map((side) => names.filter((_, place) => place % 2 === side)).filter((column) => column.length);
  return [graphKey([]), canvas(columns, edgesAmongNames(names), null)];
}

function neighbourhood(focus, room) {
  const levels = levelsAround(focus, Math.round(MOST_NODES * room));
  const nodes = levels.flat();
  const [nearest, next, furthest] = levels;
  const columns = narrow.matches && furthest ? [[...nearest, ...furthest], next] : levels;
  const named = isName(focus) ? [...factsNaming(focus)].reverse() : [];
  return [
    graphKey(nodes.filter((node) => !isName(node))),
    canvas(columns, edgesAmong(nodes).filter(({ from, to }) => from !== focus || !furthest?.includes(to)), focus),
    el("div", { id: "under-graph" }),
    quiet("Only the nearest facts are drawn. Choose one to move there, or zoom out to see more."),
    isName(focus) && [el("h2", {}, el("bdi", {}, focus), ` · ${count(named.length, "fact")}`), paged(named, row)],
  ];
}

function drawGraph() {
  const focus = route.fact ?? route.name;
  const room = 1 / zoom ** 2;
  drawNames();
  put($("picture"), focus ? neighbourhood(focus, room) : overview(room));
  $("zoom-out").disabled = zoom === ZOOMS[0];
  $("zoom-in").disabled = zoom === ZOOMS.at(-1);
}

function zoomBy(steps) {
  zoom = ZOOMS[ZOOMS.indexOf(zoom) + steps] ?? zoom;
  redraw();
  keepPlace();
}
