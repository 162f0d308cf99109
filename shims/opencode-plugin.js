// Written by silly-memory. It passes OpenCode's events to `memory hook`, and gives the model what comes back.
import { spawn } from "node:child_process"
import { readdir } from "node:fs/promises"
import { homedir } from "node:os"
import { join } from "node:path"

const [PROGRAM, ...WORDS] = {{start_json}}
const HOME = process.env.SILLY_MEMORY_HOME?.replace(/^~/, homedir()) || join({{command_json}}, "..", "..")
const TIMEOUT_MS = 10000
const SESSIONS_KEPT = 200

// Resolves to the hook's context, or to nothing if anything goes wrong.
function hook(payload) {
  return new Promise((resolve) => {
    // Detached, or a standalone run would take the worker down with it.
    const options = { stdio: ["pipe", "pipe", "ignore"], detached: true, windowsHide: true }
    const child = spawn(PROGRAM, [...WORDS, "hook", "--tool", "opencode"], options)
    const timer = setTimeout(() => child.kill("SIGKILL"), TIMEOUT_MS)
    let output = ""
    const finish = () => {
      clearTimeout(timer)
      resolve(output)
    }
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text))
    child.on("error", finish).on("close", finish)
    child.stdin.on("error", () => {}).end(JSON.stringify(payload))
  })
    .then((output) => JSON.parse(output).additional_context ?? "")
    .catch(() => "")
}

// A throw in one of OpenCode's hooks would fail the user's turn.
const harmless = (handler) => (event) => handler(event).catch(() => {})

async function hasGuards() {
  const names = await readdir(join(HOME, "guards"))
  return names.some((name) => name.endsWith(".commands"))
}

function toolEvent({ tool, input, status, result, error }) {
  if (tool === "shell") {
    const output = result?.output?.output ?? error?.message
    const exit = status === "completed" ? result?.output?.exit : 1
    return ["afterShellExecution", { command: input.command, cwd: input.workdir, output, exit }]
  }
  if (status !== "completed") return undefined
  if (tool === "patch") return ["afterFileEdit", { patch: input?.patchText }]
  if (!input?.path) return undefined
  if (tool === "write" || tool === "edit") return ["afterFileEdit", { file_path: input.path }]
  return tool === "read" ? ["postToolUse", { tool_input: { path: input.path } }] : undefined
}

export default {
  id: "silly-memory",
  async setup(ctx) {
    if (!ctx.session?.hook) return undefined // OpenCode v1
    // One service hosts every project and tells each plugin of them all, but calls its hooks only for its own folder.
    // So a session is ours once a hook has named it.
    const sessions = new Map()
    let queue = Promise.resolve()

    function send(session, name, fields = {}) {
      const who = { conversation_id: session.root, agent_id: session.root === session.id ? "" : session.id }
      const payload = { hook_event_name: name, workspace_roots: [ctx.location.directory], ...who, ...fields }
      return (queue = queue.then(() => hook(payload)))
    }

    async function open(id) {
      const { parentID } = await ctx.session.get({ sessionID: id })
      const parent = parentID && (await sessionFor(parentID))
      const session = { id, root: parent ? parent.root : id, notes: [] }
      session.pack = parent ? parent.pack : await send(session, "sessionStart")
      return session
    }

    function sessionFor(id) {
      const session = sessions.get(id) ?? open(id)
      sessions.delete(id)
      sessions.set(id, session)
      if (sessions.size > SESSIONS_KEPT) sessions.delete(sessions.keys().next().value)
      session.catch(() => sessions.delete(id))
      return session
    }

    async function sendAndNote(id, name, fields) {
      const session = await sessionFor(id)
      const text = await send(session, name, fields)
      if (text) session.notes.push({ text })
    }

    // The pack never changes within a session, and each note keeps the place it first had: the prompt cache stays warm.
    async function addContext(event) {
      const session = await sessionFor(event.sessionID)
      if (session.compacted) {
        Object.assign(session, { compacted: false, notes: [] })
        if (session.root === session.id) session.pack = await send(session, "sessionStart", { session_source: "compact" })
      }
      if (session.pack) event.system.push({ type: "text", text: session.pack })
      const length = event.messages.length
      for (const note of [...session.notes].reverse()) {
        note.place ??= length
        const message = { role: "user", content: [{ type: "text", text: note.text }] }
        if (note.place <= length) event.messages.splice(note.place, 0, message)
      }
    }

    async function beforeCompaction(event) {
      const session = await sessionFor(event.sessionID)
      await send(session, "preCompact")
      session.compacted = true
    }

    async function refusal({ sessionID, tool, input }) {
      if (tool !== "shell" || !(await hasGuards())) return ""
      return send(await sessionFor(sessionID), "beforeShellExecution", { command: input.command, cwd: input.workdir })
    }

    // Here a throw fails only the one call, and the model reads its message.
    async function beforeTool(event) {
      const reason = await harmless(refusal)(event)
      if (reason) throw new Error(reason)
    }

    async function afterTool(event) {
      const [name, fields] = toolEvent(event) ?? []
      // The agent may go on to quote a note that it was shown.
      const shown = /memory note/i.test(JSON.stringify(event.result ?? "")) ? event.result : undefined
      if (name || shown) await sendAndNote(event.sessionID, name ?? "postToolUse", { ...fields, shown })
    }

    async function follow({ type, data }) {
      const session = await sessions.get(data?.sessionID)
      if (!session || session.root !== session.id) return
      if (type === "session.text.ended") send(session, "afterAgentResponse", { text: data.text })
      if (type === "session.execution.succeeded") send(session, "stop")
    }

    const onPrompt = (event) => sendAndNote(event.sessionID, "beforeSubmitPrompt", { prompt: event.prompt.text })
    await ctx.session.hook("prompt", harmless(onPrompt))
    await ctx.session.hook("context", harmless(addContext))
    await ctx.session.hook("compaction", harmless(beforeCompaction))
    await ctx.tool.hook("execute.before", beforeTool)
    await ctx.tool.hook("execute.after", harmless(afterTool))

    const stopping = new AbortController()
    harmless(async ({ signal }) => {
      for await (const event of ctx.event.subscribe({ signal })) await harmless(follow)(event)
    })(stopping)

    return async () => {
      stopping.abort()
      await queue
    }
  },
}
