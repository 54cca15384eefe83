// Other servers' tools, kept out of a model's context until it searches for them.

import { addon, encode, type NativeCatalog, native, wellFormed } from "./native.js";

/** An entry of MCP's `tools/list`. */
export interface ToolSpec {
  name: string;
  description?: string | null | undefined;
  inputSchema?: object | undefined;
}

/** A registered tool. */
export interface CatalogTool {
  server: string;
  name: string;
  /** `server__name`. Either half may itself hold `__`, so do not split this. */
  qualifiedName: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

/** The best tools for a query. */
export interface ToolSearch {
  /** Best first. Scores are comparable only within one answer. */
  hits: { tool: CatalogTool; score: number }[];
  /** How many registered tools are not in `hits`. */
  totalHiddenTools: number;
  /** The servers that could not be searched, each with the host's reason. */
  unavailable: Record<string, string>;
}

/** For the other modules of this package. */
export let nativeCatalog: (catalog: Catalog) => NativeCatalog;

/** A searchable set of tool definitions. It is all in memory, so its methods are synchronous. */
export class Catalog {
  readonly #catalog = new addon.Catalog();

  static {
    nativeCatalog = (catalog) => catalog.#catalog;
  }

  /** Replaces a server's tools. */
  setServer(server: string, tools: readonly ToolSpec[]): void {
    native(() => this.#catalog.setServer(server, JSON.stringify(tools, wellFormed)));
  }

  /** Forgets a server, available or not. */
  removeServer(server: string): void {
    this.setServer(server, []);
  }

  /** Drops a server's tools. Every search says why, until it is set again or removed. */
  setUnavailable(server: string, reason: string): void {
    native(() => this.#catalog.setUnavailable(server, reason));
  }

  /** Finds the tools that best fit `query`. One that it names comes first. */
  search(query: string, limit = 5): ToolSearch {
    return JSON.parse(native(() => this.#catalog.search(query, encode(limit))));
  }
}
