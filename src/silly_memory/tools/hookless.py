"""Clients that speak MCP but have no hooks."""

from __future__ import annotations

from typing import Any

from silly_memory.tools.servers import SERVER

# client: (the key that holds its servers, where the entry goes)
CLIENTS = {
    "claude-desktop": ("mcpServers", "claude_desktop_config.json (Settings, Developer, Edit Config)"),
    "vscode": ("servers", ".vscode/mcp.json"),
    "windsurf": ("mcpServers", "~/.codeium/windsurf/mcp_config.json"),
    "zed": ("context_servers", "Zed's settings.json"),
    "generic": ("mcpServers", "your client's MCP settings"),
}


def entry(client: str, server: str, root: str) -> dict[str, Any]:
    """Such a client may start the server in any folder and with a bare environment, so both paths are spelt out."""
    return {CLIENTS[client][0]: {SERVER: {"command": server, "args": ["--workspace", root]}}}
