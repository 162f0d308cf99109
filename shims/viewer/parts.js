// The data, and the pieces that every view is made of. Stored text only ever becomes a text node.
"use strict";

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const byId = new Map(data.facts.map((fact) => [fact.id, fact]));
const route = { view: "facts", fact: null, name: null };
const PAGE = 100;
const HUES = [255, 150, 310, 25, 195, 65, 350, 110, 225, 285, 170, 45];

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "hue") {
      node.dataset.hue = "";
      node.style.setProperty("--hue", HUES[value % HUES.length]);
    } else if (value || value === 0) {
      node.setAttribute(name, value);
    }
  }
  node.append(...children.flat(3).filter(Boolean));
  return node;
}

const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const put = (node, ...children) => node.replaceChildren(...children.flat(3).filter(Boolean));
const quiet = (text) => el("p", { class: "quiet" }, text);
const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const when = (seconds, style) => new Date(seconds * 1000).toLocaleString(undefined, style);
const isCurrent = (fact) => fact.status === "active" || fact.status === "done";
const inConflict = (fact) => fact.status === "active" && byId.get(fact.conflict)?.status === "active";
const hueOf = (fact) => Math.max(0, data.kinds.indexOf(fact.kind));
const nameLink = (name) => `#graph/name/${encodeURIComponent(name)}`;

function grouped(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) (groups.get(key) ?? groups.set(key, []).get(key)).push(item);
  }
  return groups;
}

const holders = grouped(data.facts, (fact) => fact.names ?? []);

function marked(text, words) {
  if (!words.length) return text;
  const pattern = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return text.split(new RegExp(`(${pattern})`, "i")).map((part, n) => (n % 2 ? el("mark", {}, part) : part));
}

function labels(fact) {
  const overdue = fact.status === "active" && fact.due < data.today && /^\d{4}-\d\d-\d\d$/.test(fact.due);
  const plain = [fact.status !== "active" && fact.status, fact.date, fact.scope !== "workspace" && fact.scope];
  const marks = [fact.owner, fact.pinned && "pinned", fact.in_pack && "in the pack"];
  const alerts = [overdue && `overdue since ${fact.due}`, fact.stale && "stale", inConflict(fact) && "in conflict"];
  return el("span", { class: "meta" },
    el("span", { class: "kind", hue: hueOf(fact) }, fact.kind),
    [...plain, ...marks, !overdue && fact.due && `due ${fact.due}`].map((text) => text && el("span", {}, text)),
    alerts.map((text) => text && el("span", { class: "alert" }, text)));
}

function row(fact, { words = [], note = "" } = {}) {
  const classes = `row ${fact.status} ${isCurrent(fact) ? "" : "retired"}`;
  const link = { class: classes, href: `#${route.view}/${fact.id}`, "data-id": fact.id };
  return el("a", { ...link, "aria-current": fact === route.fact && "true" },
    el("span", { class: "text" }, marked(fact.text, words)),
    note ? el("span", { class: "meta" }, note) : labels(fact));
}

// A long list is drawn a page at a time, as its end scrolls into sight.
function paged(items, draw, kind = "list") {
  const list = el("div", { class: kind });
  const more = el("button", { class: "more", type: "button" }, "Show more");
  const watcher = new IntersectionObserver((seen) => seen.some((entry) => entry.isIntersecting) && extend());
  function extend() {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown + PAGE).map((item) => draw(item)));
    more.hidden = shown + PAGE >= items.length;
    if (more.hidden) watcher.disconnect();
  }
  more.addEventListener("click", extend);
  watcher.observe(more);
  extend();
  return [list, more];
}

function definitions(pairs) {
  return el("dl", {}, pairs.filter(([, value]) => value).map(([term, value]) => [el("dt", {}, term), el("dd", {}, value)]));
}
