// What can be done with the chosen facts, as commands to copy. The page itself can change nothing.

const isOwn = (fact) => fact.scope !== "team" && fact.origin !== "profile";
const isLine = (fact) => isOwn(fact) && fact.kind !== "note";
const isRetired = (fact) => fact.status === "archived" || fact.status === "replaced";

// `together` says that the command takes several ids at once.
const ACTIONS = [
  { title: "Accept", words: "review", flag: "--accept", together: true, fits: isCandidate },
  { title: "Finish", words: "tasks done", fits: (fact) => isTask(fact) && isActive(fact) },
  { title: "Reopen", words: "tasks reopen", fits: (fact) => fact.status === "done" },
  { title: "Correct", words: "edit", wording: true, fits: (fact) => isLine(fact) && !isRetired(fact) },
  { title: "Restore", words: "restore", fits: isRetired },
  { title: "Pin", words: "pin", fits: (fact) => isActive(fact) && !fact.pinned },
  { title: "Unpin", words: "pin", flag: "--off", fits: (fact) => fact.pinned },
  { title: "Archive", words: "archive", together: true, fits: (fact) => isLine(fact) && !isRetired(fact) },
  { title: "Delete for good", words: "delete", flag: "--confirm", together: true, fits: () => true },
];

const ACCEPT = ACTIONS[0];
const REJECT = { words: "review", flag: "--reject" };

// The shells of Windows share no way to quote any text, so there the wording is left to be typed.
function wordingArgument(fact) {
  if (!data.command.is_posix) return '"NEW WORDING"';
  return `'${fact.text.replaceAll("'", "'\\''")}'`;
}

function commandLine(action, facts) {
  const words = [data.command.program, action.words, "--workspace", data.command.workspace, action.flag];
  if (action.wording && facts[0].text.startsWith("-")) words.push("--");
  words.push(...facts.map((fact) => fact.id));
  if (action.wording) words.push(wordingArgument(facts[0]));
  return words.filter(Boolean).join(" ");
}

function commandText(action, facts) {
  if (action.together) return commandLine(action, facts);
  return facts.map((fact) => commandLine(action, [fact])).join("\n");
}

async function copy(code, button) {
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected"; // the browser keeps its clipboard to itself, so the user copies
  }
}

function commandEntry(title, text) {
  const code = el("code", { dir: "ltr" }, text);
  const button = el("button", { type: "button", "aria-label": `Copy the command: ${title}`, click: () => copy(code, button) }, "Copy");
  return el("div", { class: "command", "data-action": title }, el("span", {}, title), button, code);
}

function commandsFor(facts) {
  const entries = [];
  for (const action of ACTIONS) {
    const fitting = facts.filter((fact) => isOwn(fact) && action.fits(fact));
    if (!fitting.length || (action.wording && facts.length > 1)) continue;
    const title = fitting.length < facts.length ? `${action.title} (${fitting.length} of ${facts.length})` : action.title;
    entries.push(commandEntry(title, commandText(action, fitting)));
  }
  return entries;
}

// Each names the facts of this pair alone, since one of them may have another rival.
function commandsForPair([older, newer]) {
  return [
    commandEntry("Keep the newer", commandLine(REJECT, [older])),
    commandEntry("Keep the older", commandLine(REJECT, [newer])),
    commandEntry("Keep both", commandLine(ACCEPT, [older, newer])),
  ];
}

// For a fact that is changed in a file, and not by a command.
function whereToEdit(fact) {
  if (isLine(fact)) return null;
  const then = fact.origin === "profile" ? [", then run ", el("code", {}, "memory profile-sync")] : [];
  return quiet("To change it, edit ", el("code", {}, fact.edited_in ?? fact.path), then, ".");
}
