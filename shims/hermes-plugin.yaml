# Written by silly-memory.
name: silly-memory
version: "1"
description: One local memory, shared with your other coding agents
provides_hooks:
  - pre_llm_call
  - post_llm_call
  - pre_tool_call
  - post_tool_call
  - transform_tool_result
  - subagent_start
  - on_session_finalize
