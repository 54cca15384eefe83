// A coding agent's grep, glob, read_file and search_tool, in process.

export type { AiSdkTool } from "./ai-sdk.js";
export type * from "./apis.js";
export { Catalog, type CatalogTool, type ToolSearch, type ToolSpec } from "./catalog.js";
export { Engine } from "./engine.js";
export * from "./errors.js";
export type { Stream } from "./job.js";
export type * from "./options.js";
export { Remote, type Transport } from "./remote.js";
export type * from "./results.js";
export * from "./tools.js";
