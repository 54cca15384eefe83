// The tools that a model calls: their definitions, their JSON arguments and their answers.

import { type Catalog, type CatalogTool, nativeCatalog } from "./catalog.js";
import { type Engine, nativeEngine } from "./engine.js";
import { prepare, run } from "./job.js";
import { addon, encode, type NativeTools, native } from "./native.js";
import type { Budget, CallOptions } from "./options.js";
import type { Image } from "./results.js";

/** The answer to a tool call. */
export interface ToolResult {
  isError: boolean;
  /** For the model. */
  text: string;
  /** For the model, after the text. */
  images: Image[];
  /** A heading for the person watching, such as `Search`. */
  title: string;
  /** One line for that person, such as `Found 3 files`. */
  summary: string;
  /** The summary, with the text indented under it. */
  verboseSummary: string;
  /** The same answer as JSON, with the tool's own snake_case keys. A failure's is `{error}`. */
  data: Record<string, unknown>;
}

/** What a handler answers with. */
export type ToolReply = string | { text: string; images?: readonly Image[] };

/** Runs a tool for `use_tool`. It must itself honour the signal and the timeout. */
export type Handler = (
  tool: CatalogTool,
  input: Record<string, unknown>,
  options: CallOptions,
) => ToolReply | Promise<ToolReply>;

/** How far a call has got: grep's or glob's entries so far, or the next piece of a read. */
export interface Progress {
  found?: number;
  text?: string;
}

/** The options of one call that the host sets. The model sets only the arguments. */
export interface ToolCallOptions extends CallOptions {
  onProgress?: ((progress: Progress) => void) | undefined;
}

export interface ToolsSettings {
  /** With `handler`, adds `search_tool` and `use_tool`. */
  catalog?: Catalog;
  handler?: Handler;
  /** The host's sub-agent tool, which the descriptions then recommend for open-ended searches. */
  subagent?: string;
  /** The most that one answer of any tool holds, and whether it may have images. */
  budget?: Budget;
  /** The most bytes in the text of one search. Default: 40,000. */
  textBytes?: number;
  /** The most characters shown of one line. Default: 500. */
  lineChars?: number;
  /** Lets grep search well-known secret files, such as `.env`. */
  searchSecrets?: boolean;
  /** Whether grep says which definition each hit is in. Default: true. */
  labelDefinitions?: boolean;
  /** Whether grep shows the definitions around at most three hits. Default: true. */
  expandDefinitions?: boolean;
  /** Makes `content` grep's default `output_mode`. */
  contentByDefault?: boolean;
}

/** How a `use_tool` call ends when it has found the tool and checked the input. */
type HandlerArguments = [tool: CatalogTool, input: Record<string, unknown>];

/** An agent's tools, over one engine: `grep`, `glob` and `read_file`, and those of a catalog. */
export class Tools {
  readonly #tools: NativeTools;
  readonly #handler: Handler | undefined;

  constructor(engine: Engine, settings: ToolsSettings = {}) {
    const { catalog, handler, ...rest } = settings;
    this.#handler = handler;
    this.#tools = native(() => {
      if (Boolean(catalog) !== Boolean(handler)) {
        throw new TypeError("a catalog and a handler go together");
      }
      const searched = catalog && nativeCatalog(catalog);
      return new addon.Tools(nativeEngine(engine), searched, encode(rest));
    });
  }

  /** Each tool's name, description and schema, as that API takes them. */
  definitions<Definition = Record<string, unknown>>(
    format: "mcp" | "anthropic" | "openai" | "openai_responses",
  ): Definition[] {
    return JSON.parse(native(() => this.#tools.definitions(format)));
  }

  /**
   * Makes a model's tool call. `args` is an object, or a string that holds one. A failure is a
   * result too, worded for the model, and so is an abort: a model needs an answer to every call.
   */
  async call(name: string, args?: unknown, options: ToolCallOptions = {}): Promise<ToolResult> {
    const { onProgress, ...rest } = options;
    const call = prepare(rest, (json) => {
      const given = typeof args === "string" ? args : JSON.stringify(args ?? {});
      return this.#tools.call(name, given, json, Boolean(onProgress));
    });
    const report = (progress: Progress) => onProgress?.(progress);
    const outcome = await run<Progress, ToolResult | HandlerArguments>(call, report);
    return Array.isArray(outcome) ? this.#runHandler(outcome, rest) : outcome;
  }

  async #runHandler([tool, input]: HandlerArguments, options: CallOptions): Promise<ToolResult> {
    let reply: ToolReply | undefined;
    try {
      reply = await this.#handler?.(tool, input, options);
    } catch (error) {
      const message = (error instanceof Error && error.message) || String(error);
      return JSON.parse(native(() => this.#tools.handlerFailed(message)));
    }
    return native(() => {
      const { text, images = [] } = typeof reply === "string" ? { text: reply } : { ...reply };
      if (typeof text !== "string") throw new TypeError("a handler must return text");
      const pairs = images.map(({ mediaType, data }): [string, string] => [mediaType, data]);
      return JSON.parse(this.#tools.handlerReturned(text, pairs));
    });
  }
}
