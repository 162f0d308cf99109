// The graph: facts as dots, and the names that they share as labels. A node is a fact, or a name as a string.

const WIDTH = 900, HEIGHT = 620, MARGIN = 30;
const MOST_NODES = 90, MOST_NAMES = 14, LABELLED = 26, LONGEST_LABEL = 34, ROUNDS = 220;

const shape = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const isName = (node) => typeof node === "string";
const cut = (text, longest) => (text.length > longest ? `${[...text].slice(0, longest - 1).join("")}…` : text);
const labelWidth = (fact) => Math.min(fact.text.length, LONGEST_LABEL) * 6.6;
const within = (value, margin, length) => Math.max(margin, Math.min(length - margin, value));
const commonest = [...holders.keys()].sort((a, b) => holders.get(b).length - holders.get(a).length).slice(0, MOST_NAMES);

function neighbours(node) {
  return isName(node) ? holders.get(node) : [...(node.links ?? []).map(([id]) => byId.get(id)), ...(node.names ?? [])];
}

// Breadth first, each node of a level in turn, so that one busy name cannot take all the room.
function reach(seeds, hops, most) {
  const seen = new Set(seeds);
  for (let level = seeds; hops > 0 && level.length; hops--) {
    const queues = level.map((node) => neighbours(node).slice(-most));
    level = [];
    while (seen.size < most && queues.some((queue) => queue.length)) {
      for (const node of queues.map((queue) => queue.pop())) {
        if (node && !seen.has(node) && seen.size < most) seen.add(node), level.push(node);
      }
    }
  }
  return [...seen];
}

// Fruchterman and Reingold's layout, from a fixed spiral, so that the same graph always looks the same.
function settle(points, edges) {
  const ideal = 60;
  for (let round = 0; round < ROUNDS; round++) {
    for (const point of points) Object.assign(point, { dx: -point.x * 0.9, dy: -point.y * 1.5 });
    points.forEach((one, n) => points.slice(n + 1).forEach((other) => push(one, other, (gap) => (one.room * other.room * ideal ** 2) / gap)));
    for (const [one, other] of edges) push(one, other, (gap) => (-2 * gap ** 2) / ideal);
    for (const point of points) {
      const scale = Math.min(1, (40 * (1 - round / ROUNDS)) / (Math.hypot(point.dx, point.dy) || 1));
      point.x += point.dx * scale;
      point.y += point.dy * scale;
    }
  }
}

function push(one, other, forceAt) {
  const x = one.x - other.x, y = one.y - other.y, gap = Math.sqrt(x * x + y * y) || 0.1;
  const force = forceAt(gap) / gap;
  one.dx += x * force, one.dy += y * force, other.dx -= x * force, other.dy -= y * force;
}

function fit(points, axis, length, margin) {
  const values = points.map((point) => point[axis]);
  const low = Math.min(...values), high = Math.max(...values);
  const scale = Math.min(3.5, (length - 2 * margin) / (high - low || 1));
  for (const point of points) point[axis] = length / 2 + (point[axis] - (low + high) / 2) * scale;
}

// Labels are far wider than the dots that the forces know about, so overlapping ones are moved apart afterwards.
function untangle(points) {
  for (let round = 0; round < 60; round++) {
    points.forEach((one, n) => points.slice(n + 1).forEach((other) => {
      const across = (one.width + other.width) / 2 + 6 - Math.abs(one.x - other.x);
      const down = (one.y < other.y ? one : other).below + 16 - Math.abs(one.y - other.y);
      const [axis, overlap] = across < down ? ["x", across] : ["y", down];
      const shift = (Math.max(0, overlap) / 2) * (one[axis] < other[axis] ? -1 : 1);
      one[axis] += shift, other[axis] -= shift;
    }));
    for (const point of points) {
      point.x = within(point.x, point.width / 2 + 8, WIDTH);
      point.y = within(point.y, MARGIN, HEIGHT);
    }
  }
}

function extent(node, crowded) {
  if (isName(node)) return { room: 2.2, width: cut(node, 24).length * 7.5 + 18, below: 12 };
  return { room: 1, width: crowded ? 14 : labelWidth(node), below: crowded ? 4 : 28 };
}

function dot({ node, x, y, width }, focus) {
  const placed = { transform: `translate(${x} ${y})`, "aria-current": node === focus && "true" };
  if (isName(node)) {
    return shape("a", { ...placed, href: nameLink(node) },
      shape("rect", { x: -width / 2, y: -12, width, height: 24, rx: 12 }), shape("text", {}, cut(node, 24)));
  }
  const inward = within(x, labelWidth(node) / 2 + 8, WIDTH) - x;
  return shape("a", { ...placed, href: `#graph/${node.id}`, hue: hueOf(node), class: !isCurrent(node) && "retired", "aria-label": node.text },
    shape("circle", { r: node === focus ? 11 : 8 }), shape("text", { x: inward, y: 20 }, cut(node.text, LONGEST_LABEL)));
}

function picture(nodes, focus) {
  const crowded = nodes.length > LABELLED;
  const points = new Map(nodes.map((node, n) => [node, {
    node, ...extent(node, crowded), x: 30 * Math.sqrt(n) * Math.cos(n * 2.4), y: 30 * Math.sqrt(n) * Math.sin(n * 2.4),
  }]));
  const edges = nodes.filter((node) => !isName(node)).flatMap((fact) => neighbours(fact)
    .filter((other) => points.has(other) && (isName(other) || fact.id < other.id))
    .map((other) => [points.get(fact), points.get(other)]));
  const all = [...points.values()];
  settle(all, edges);
  fit(all, "x", WIDTH, MARGIN * (crowded ? 2.5 : 4.5));
  fit(all, "y", HEIGHT, MARGIN * 1.3);
  untangle(all);
  return shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group", "aria-label": "Linked facts" },
    edges.map(([one, other]) => shape("line", { x1: one.x, y1: one.y, x2: other.x, y2: other.y, class: !isName(other.node) && "direct" })),
    shape("g", { class: crowded && "crowded" }, all.reverse().map((point) => dot(point, focus))));
}

function drawGraph() {
  const focus = route.fact ?? route.name;
  const linked = () => data.facts.filter((fact) => fact.links).slice(-MOST_NAMES);
  const nodes = focus ? reach([focus], 4, LABELLED) : reach([...commonest, ...linked()], 2, MOST_NODES);
  const chip = (href, text, current) => el("a", { href, "aria-current": current && "true" }, text);
  put($("graph"),
    el("div", { class: "chips" }, chip("#graph", "Overview", !focus), commonest.map((name) => chip(nameLink(name), cut(name, 24), name === focus))),
    nodes.length ? picture(nodes, focus) : quiet("No links yet. Facts link when they share a name, a file or an identifier."),
    nodes.length && quiet("A solid line is a shared name; a dashed one is a replacement, a [[link]] or like wording. Only the nearest facts are drawn: choose one to move there."),
    route.name && [el("h2", {}, `${route.name} · ${count(holders.get(route.name).length, "fact")}`), paged([...holders.get(route.name)].reverse(), row)]);
}
