"""Every command. For `foo-bar`, its module defines `foo_bar_options(parser)` and `run_foo_bar(args)`."""

# heading: {command: (module in cli/, summary)}
GROUPS = {
    "Remember": {
        "add": ("facts", "store a fact"),
        "edit": ("facts", "reword a fact"),
        "pin": ("facts", "keep a fact in the pack and stop it fading"),
        "archive": ("facts", "take facts out of use; restore brings one back"),
        "restore": ("facts", "bring back a replaced or archived fact"),
        "delete": ("delete", "forget facts for good"),
        "tasks": ("action_items", "list, add, finish or reopen action items"),
        "daily": ("daily_graduate", "add a line to today's journal page"),
        "ingest": ("ingest", "learn from past transcripts or a folder of pages"),
        "distill": ("distill_tidy", "have a model read past turns and note what lasts"),
        "tidy": ("distill_tidy", "have a model find your habits, and tidy the facts"),
        "profile-sync": ("pending_work", "copy profile.md into global memory"),
    },
    "Find": {
        "recall": ("recall", "search facts and past conversations"),
        "recap": ("recall", "list a period's sessions: what was asked, and how it ended"),
        "get": ("recall", "show a fact, or a turn with its neighbours"),
        "list": ("reports", "list facts"),
        "context": ("reports", "show the facts that a prompt would bring up"),
        "handoff": ("reports", "show where the last session in this checkout stopped"),
        "timeline": ("browse", "list what happened around a date, id or file"),
        "graph": ("browse", "follow the links between facts"),
        "view": ("browse", "write and open a page that shows everything"),
    },
    "Look after": {
        "review": ("review", "settle candidates and conflicts"),
        "prune-review": ("review", "archive facts that have faded"),
        "graduate": ("daily_graduate", "move a fact into AGENTS.md or CLAUDE.md"),
        "inspect": ("explain", "show where a fact came from and what happened to it"),
        "why": ("explain", "explain why each fact is in the pack"),
        "learn-status": ("explain", "count what learning has done"),
        "status": ("status", "summarise this project's memory"),
        "show": ("reports", "print the pack, the bank, candidates, observations or events"),
        "paths": ("status", "list the markdown files"),
        "workspaces": ("status", "list the projects that have memory"),
        "statusline": ("statusline", "print a short badge for a status line"),
        "config": ("control", "show or change a setting"),
        "off": ("control", "stop capturing and injecting in this project"),
        "on": ("control", "start again"),
    },
    "Move and share": {
        "export": ("export_import", "write all memory to a bundle"),
        "import": ("export_import", "merge a bundle"),
        "sync": ("sharing", "keep machines in step through a git remote"),
        "share": ("sharing", "put facts in the repository's team file"),
        "link": ("sharing", "make several repositories share one project"),
    },
    "Set up": {
        "install": ("setup", "install, and wire the agent tools"),
        "upgrade": ("setup", "upgrade in place, behind a backup"),
        "rollback": ("setup", "return to a backup"),
        "uninstall": ("setup", "remove what install wrote; memory stays"),
        "doctor": ("doctor", "check the installation"),
        "selftest": ("doctor", "prove the program in a throwaway home"),
        "weights": ("model", "add, fetch or check the model"),
        "mcp-config": ("clients", "print the MCP entry for a client without hooks"),
        "agents": ("clients", "tell an agent without hooks about memory, in AGENTS.md"),
    },
    "Done for you in the background": {
        "process": ("pending_work", "learn, index and render now"),
        "embed": ("model", "do now the work that needs the model"),
        "render": ("pending_work", "write the pack and the rule files"),
        "reindex": ("pending_work", "build the indexes again"),
        "observe": ("pending_work", "learn from waiting events"),
        "reflect": ("pending_work", "expire old events"),
        "bench": ("recall", "score recall on your own cases"),
        "hook": ("pending_work", "handle one event from an agent"),
        "worker": ("pending_work", "do the pending work, then exit"),
    },
}
COMMANDS: dict[str, tuple[str, str]] = {}
for _group in GROUPS.values():
    COMMANDS.update(_group)
SYNONYMS = {"remember": "add", "search": "recall", "forget": "delete"}
VERSION_ONE_NAMES = {
    "memdelete": "delete",
    "memprune-review": "prune-review",
    "meminspect": "inspect",
    "memwhy": "why",
    "memlearn-status": "learn-status",
}
ALIASES = {**SYNONYMS, **VERSION_ONE_NAMES}
