// Replaces pi's grep, find, read and ls. Give these to `createAgentSession` as `customTools`.
// Paths outside the root, such as those of pi's skills, need the engine's `allow`.

import type { AgentTool } from "@earendil-works/pi-agent-core";
import type { Tools } from "fossick";

const NAMES: Record<string, string> = { glob: "find", read_file: "read" };

export function piTools(tools: Tools): AgentTool[] {
  async function call(name: string, args: unknown, signal?: AbortSignal) {
    const result = await tools.respond("mcp", { name, arguments: args }, { signal });
    return { ...result, details: undefined };
  }

  const ls: AgentTool = {
    name: "ls",
    label: "ls",
    description: "List a directory. The default is the root.",
    parameters: { type: "object", properties: { path: { type: "string" } } },
    execute: (_id, args, signal) => call("read_file", { path: ".", ...Object(args) }, signal),
  };

  const others = tools.definitions("mcp").map(({ name, description, inputSchema }): AgentTool => {
    // pi's display and compaction look for `path`, which read_file also takes.
    const { target_file: path, ...properties } = inputSchema.properties;
    return {
      name: NAMES[name] ?? name,
      label: NAMES[name] ?? name,
      description: description.replaceAll("target_file", "path").replaceAll("read_file", "read"),
      parameters: { ...inputSchema, properties: path ? { path, ...properties } : properties },
      execute: (_id, args, signal) => call(name, args, signal),
    };
  });
  return [...others, ls];
}
