// The pieces that every view is made of. Stored text only ever becomes a text node.

const PAGE = 100;
const HUES = [255, 150, 310, 25, 195, 65, 350, 110, 225, 285, 170, 45];
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}]/u;

const route = { view: "facts", fact: null, name: null };
const picked = new Set(); // the facts of this view whose boxes are ticked
const panel = $("detail");
const narrow = matchMedia("(max-width: 760px)");

const present = (children) => children.flat(Infinity).filter(Boolean);
const put = (node, ...children) => node.replaceChildren(...present(children));

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "hue") {
      node.dataset.hue = "";
      node.style.setProperty("--hue", HUES[value % HUES.length]);
    } else if (typeof value === "function") {
      node.addEventListener(name, value);
    } else if (value || value === 0) {
      node.setAttribute(name, value);
    }
  }
  node.append(...present(children));
  return node;
}

const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const quiet = (...content) => el("p", { class: "quiet" }, content);
const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const when = (seconds, style) => new Date(seconds * 1000).toLocaleString(undefined, style);
const dayOf = (seconds) => when(seconds, { dateStyle: "medium" });
const hueOf = (fact) => Math.max(0, data.kinds.indexOf(fact.kind));
const linkTo = (view, name) => `#${view}/name/${encodeURIComponent(name)}`;
const heading = (title, size) => el("h2", {}, `${title} · ${number(size)}`);

// By most of its words. The first letter alone misleads, since an Arabic sentence may well open with "pnpm".
function directionOf(text) {
  const words = text.match(/[\p{L}\p{M}]+/gu) ?? [];
  const rightToLeft = words.filter((word) => RIGHT_TO_LEFT.test(word));
  return rightToLeft.length * 2 > words.length ? "rtl" : "auto";
}

// An element for what a person or an agent wrote, with the searched words marked.
function written(tag, attributes, text, words = []) {
  return el(tag, { ...attributes, dir: directionOf(text) }, marked(text, words));
}

// A long file name or identifier may wrap, but only between its parts.
function wrappable(text) {
  const inParts = (word) => word.split(/(?<=[/_])(?=\p{L})|(?<=\p{Ll}{3})(?=\p{Lu})/u).map((part, place) => [place > 0 && el("wbr"), part]);
  return text.split(/(\S{16,})/).map((piece, place) => (place % 2 ? inParts(piece) : piece));
}

function marked(text, words) {
  if (!words.length) return wrappable(text);
  const pattern = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return text.split(new RegExp(`(${pattern})`, "i")).map((part, place) => (place % 2 ? el("mark", {}, part) : part));
}

const isolated = (words, value) => value && [words, el("bdi", { class: "value" }, value)];

function labels(fact) {
  const ruleKind = fact.rule && (fact.habit ? "habit" : "rule");
  const plain = [
    !isActive(fact) && fact.status,
    fact.date && `added ${fact.date}`,
    fact.scope !== "workspace" && fact.scope,
    isolated("before ", fact.before),
    isolated("only in ", fact.folder),
    isolated("on branch ", fact.branch),
    fact.until && !hasEnded(fact) && `until ${fact.until}`,
    fact.owner && ["owner ", el("bdi", {}, fact.owner)],
    fact.due && !isOverdue(fact) && `due ${fact.due}`,
    fact.pinned && "pinned",
    fact.in_pack && "in the pack",
  ];
  const alerts = [
    isOverdue(fact) && `overdue since ${dueDay(fact)}`,
    fact.stale && "a file that it names is gone",
    inConflict(fact) && "in conflict",
    hasEnded(fact) && `ended ${fact.until}`,
  ];
  return el("span", { class: "meta" },
    el("span", { class: "kind", hue: hueOf(fact) }, fact.kind),
    ruleKind && el("span", { class: "badge" }, ruleKind),
    isGuard(fact) && el("span", { class: "badge" }, "guard"),
    plain.filter(Boolean).map((text) => el("span", {}, text)),
    alerts.filter(Boolean).map((text) => el("span", { class: "alert" }, text)));
}

function factLink(fact, { words = [], note = "" } = {}) {
  const classes = ["row", fact.status, !isCurrent(fact) && !isCandidate(fact) && "retired"];
  const attributes = {
    class: classes.filter(Boolean).join(" "),
    href: `#${route.view}/${fact.id}`,
    "data-id": fact.id,
    "aria-current": fact === route.fact && "true",
  };
  return el("a", attributes,
    written("span", { class: "text" }, fact.text, words),
    note ? el("span", { class: "meta" }, note) : labels(fact));
}

// A fact in a list, with the box that picks it as one of several.
function row(fact, options) {
  const box = el("input", { type: "checkbox", "data-pick": fact.id, "aria-label": "Pick this fact", tabindex: -1 });
  box.checked = picked.has(fact);
  return el("div", { class: "entry" }, box, factLink(fact, options));
}

// A long list is drawn a page at a time, as its end scrolls into sight.
// One that has other things below it gives `first`: it starts that short, and grows only when asked.
function paged(items, draw, { kind = "list", first = 0 } = {}) {
  const list = el("div", { class: kind });
  const more = el("button", { class: "more", type: "button", click: () => extend(PAGE) });
  const watcher = new IntersectionObserver((seen) => seen.some((entry) => entry.isIntersecting) && extend(PAGE));

  function extend(size) {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown + size).map((item) => draw(item)));
    const left = items.length - list.childElementCount;
    more.textContent = `Show more (${number(left)} left)`;
    more.hidden = !left;
    if (!left) watcher.disconnect();
  }

  if (!first) watcher.observe(more);
  extend(first || PAGE);
  return [list, more];
}

function definitions(pairs) {
  const known = pairs.filter(([, value]) => value);
  return el("dl", {}, known.map(([term, value]) => [el("dt", {}, term), el("dd", {}, value)]));
}
