// The tools that a model calls: their definitions, their JSON arguments and their answers.

import { type AiSdkTool, forAiSdk } from "./ai-sdk.js";
import type { Definitions, Format, InputSchema, Messages, ToolCall } from "./apis.js";
import { type Catalog, type CatalogTool, nativeCatalog } from "./catalog.js";
import { Engine, nativeEngine } from "./engine.js";
import { FossickError } from "./errors.js";
import { prepare, run } from "./job.js";
import { addon, asString, encode, type NativeTools, native, wellFormed } from "./native.js";
import type { Budget, CallOptions, Strings } from "./options.js";
import { nativeRemote, type Question, Remote, roundTrip } from "./remote.js";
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

/** What a handler, or a tool of your own, answers with. */
export type ToolReply = string | { text: string; images?: readonly Image[]; isError?: boolean };

/** An API's whole response, a choice, its message, a list of its blocks or calls, or one call. */
export type Reply = object | null | undefined;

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
  /** Paths outside the roots that this call may read, such as those of `pathsOutside`. */
  allow?: Strings;
  /** It is not called for a remote call. */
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
  /** Whether grep shows the code around its likeliest hits. Default: true. */
  expandDefinitions?: boolean;
  /** Makes `content` grep's default `output_mode`. */
  contentByDefault?: boolean;
  /** Lets the model write `/src` for `src`, as if the root were `/`. Results stay relative. */
  virtualRoot?: boolean;
  /** Adds to each result's `data` a read's plain lines, and the sizes and times of listed files. */
  fullData?: boolean;
}

/** How a `use_tool` call ends when it has found the tool and checked the input. */
type HandlerArguments = [tool: CatalogTool, input: Record<string, unknown>];

/** The tools that run where the files are. */
const FILE_TOOLS = ["grep", "glob", "read_file"];

/** A call's arguments, as JSON. */
function toJson(args: unknown): string {
  return typeof args === "string" ? args : native(() => JSON.stringify(args ?? {}));
}

/** Refuses a promise or a stream, which as JSON would look like a reply with no calls. */
function finished(reply: Reply): Reply {
  if (typeof reply !== "object" || reply === null) return reply;
  if ("then" in reply) throw new TypeError("reply: it is a promise, so await it first");
  if (Symbol.asyncIterator in reply) {
    throw new TypeError("reply: it is a stream, so pass its final message");
  }
  return reply;
}

/** A handler's or a tool's answer, as the addon takes it. */
function toFields(reply: ToolReply | undefined): [string, [string, string][], boolean] {
  const {
    text,
    images = [],
    isError = false,
  } = typeof reply === "string" ? { text: reply } : { ...reply };
  if (typeof text !== "string") throw new TypeError("a handler or a tool must return text");
  if (images.some((image) => typeof image.data !== "string")) {
    throw new TypeError("an image's data must be a string of base64");
  }
  return [text, images.map(({ mediaType, data }) => [mediaType, data]), isError];
}

/** An agent's tools, over an engine or a `Remote`: `grep`, `glob` and `read_file`, and those of a catalog. */
export class Tools {
  readonly #tools: NativeTools;
  readonly #handler: Handler | undefined;
  readonly #remote: Remote | undefined;

  constructor(engine: Engine | Remote, settings: ToolsSettings = {}) {
    const { catalog, handler, ...rest } = settings;
    this.#remote = engine instanceof Remote ? engine : undefined;
    this.#handler = handler;
    this.#tools = native(() => {
      if (!(engine instanceof Engine || engine instanceof Remote)) {
        throw new TypeError("engine: it must be an Engine or a Remote");
      }
      if (Boolean(catalog) !== Boolean(handler)) {
        throw new TypeError("a catalog and a handler go together");
      }
      const searched = catalog && nativeCatalog(catalog);
      const inner = engine instanceof Remote ? nativeRemote(engine) : nativeEngine(engine);
      return new addon.Tools(inner, searched, encode(rest));
    });
  }

  /** Each tool's name, description and schema, as that API takes them in `tools`. */
  definitions<F extends Format>(format: F): Definitions[F][];
  /** The same, as a type of your own. */
  definitions<Definition>(format: Format): Definition[];
  definitions(format: Format): unknown[] {
    return JSON.parse(native(() => this.#tools.definitions(asString("format", format))));
  }

  /** Makes the call in the `params` of a `tools/call` request, and gives that request's result. */
  respond(format: "mcp", params: object, options?: ToolCallOptions): Promise<Messages["mcp"]>;
  /**
   * Makes the calls in a model's reply, one after another, and gives the messages to send back.
   * There are none if it called no tool. This is `toolCalls`, `callAll` and `messages`.
   */
  respond<F extends Exclude<Format, "mcp">>(
    format: F,
    reply: Reply,
    options?: ToolCallOptions,
  ): Promise<Messages[F][]>;
  async respond(format: Format, reply: Reply, options: ToolCallOptions = {}): Promise<unknown> {
    const calls = this.toolCalls(format, reply);
    if (format === "mcp" && calls.length !== 1) {
      throw new FossickError("invalid_argument", "reply: it must be one tools/call request");
    }
    const messages = this.#messages(format, await this.callAll(calls, options), true);
    return format === "mcp" ? messages[0] : messages;
  }

  /**
   * Makes the calls one after another, and pairs each with its result. Remote calls take one round
   * trip together, unless a `use_tool`, which may change the files, comes between them.
   */
  async callAll<Call extends { name: string; arguments?: unknown }>(
    calls: Iterable<Call>,
    options: ToolCallOptions = {},
  ): Promise<[Call, ToolResult][]> {
    const all = Array.from(calls);
    const results: ToolResult[] = [];
    for (const [index, { name, arguments: args }] of all.entries()) {
      if (results[index]) continue;
      if (!this.#isRemote(name)) {
        results[index] = await this.call(name, args, options);
        continue;
      }
      const together = new Map<number, Question>();
      for (const [at, call] of all.entries()) {
        if (at < index) continue;
        if (call.name === "use_tool") break;
        if (!this.#isRemote(call.name)) continue;
        together.set(at, { call: { name: call.name, arguments: toJson(call.arguments) } });
      }
      const answers = await this.#askRemote<ToolResult>([...together.values()], options);
      for (const at of together.keys()) results[at] = answers.shift() as ToolResult;
    }
    return all.map((call, index) => [call, results[index] as ToolResult]);
  }

  /**
   * The paths outside the roots that a call would need, with their links resolved. It reads no file.
   * Ask the user, and give those that they allow as the call's `allow`. There are none if the call
   * would fail whatever was allowed, as when `deny` covers one of its paths.
   */
  async pathsOutside(
    name: string,
    args?: unknown,
    options: ToolCallOptions = {},
  ): Promise<string[]> {
    return this.#ask({ paths_outside: { name, arguments: toJson(args) } }, options);
  }

  /** Whether the file at `path` is as it was when a read gave `stamp`. One that is gone is not. */
  async hasStamp(path: string, stamp: string, options: ToolCallOptions = {}): Promise<boolean> {
    return this.#ask({ has_stamp: { path, stamp } }, options);
  }

  #isRemote(name: string): boolean {
    return this.#remote !== undefined && FILE_TOOLS.includes(name);
  }

  async #ask<Answer>(question: Question, options: ToolCallOptions): Promise<Answer> {
    if (this.#remote) return (await this.#askRemote<Answer>([question], options))[0] as Answer;
    const { onProgress: _, ...rest } = options;
    return run(
      prepare(rest, (json) => this.#tools.ask(JSON.stringify(question, wellFormed), json)),
    );
  }

  #askRemote<Answer>(questions: Question[], options: ToolCallOptions): Promise<Answer[]> {
    const { onProgress: _, ...rest } = options;
    return roundTrip(this.#remote as Remote, this.#tools, questions, rest);
  }

  /** The tool calls in a model's reply, in order. */
  toolCalls(format: Format, reply: Reply): ToolCall[] {
    const json = () => JSON.stringify(finished(reply) ?? null, wellFormed);
    return JSON.parse(native(() => this.#tools.toolCalls(asString("format", format), json())));
  }

  /**
   * The messages that give a model the results of all the calls of one turn, with the images where
   * its API takes them. A result may be from a tool of your own. Each image is decoded to check it,
   * which blocks the thread.
   */
  messages<F extends Format>(
    format: F,
    results: Iterable<readonly [ToolCall, ToolReply]>,
  ): Messages[F][] {
    return this.#messages(format, results, false);
  }

  #messages<F extends Format>(
    format: F,
    results: Iterable<readonly [ToolCall, ToolReply]>,
    areOurs: boolean,
  ): Messages[F][] {
    return native(() => {
      const rows = Array.from(results, ([call, result]) => [call, ...toFields(result)]);
      const json = JSON.stringify(rows, wellFormed);
      return JSON.parse(this.#tools.messages(asString("format", format), json, areOurs));
    });
  }

  /** The `tools` of Vercel's AI SDK. Pass its `jsonSchema` function. */
  forAiSdk<Schema>(jsonSchema: (schema: InputSchema) => Schema): Record<string, AiSdkTool<Schema>> {
    return forAiSdk(this, jsonSchema);
  }

  /**
   * Makes a model's tool call. `args` is an object, or a string that holds one. A failure is a
   * result too, worded for the model, and so is an abort: a model needs an answer to every call.
   */
  async call(name: string, args?: unknown, options: ToolCallOptions = {}): Promise<ToolResult> {
    const given = toJson(args);
    if (this.#isRemote(asString("name", name)))
      return this.#ask({ call: { name, arguments: given } }, options);
    const { onProgress, ...rest } = options;
    const call = prepare(rest, (json) => this.#tools.call(name, given, json, Boolean(onProgress)));
    const report = (progress: Progress) => onProgress?.(progress);
    const outcome = await run<Progress, ToolResult | HandlerArguments>(call, report);
    return Array.isArray(outcome) ? this.#runHandler(outcome, rest) : outcome;
  }

  async #runHandler([tool, input]: HandlerArguments, options: CallOptions): Promise<ToolResult> {
    const started = performance.now();
    let reply: ToolReply | undefined;
    try {
      reply = await this.#handler?.(tool, input, options);
    } catch (error) {
      const message = (error instanceof Error && error.message) || String(error);
      return JSON.parse(native(() => this.#tools.handlerFailed(message)));
    }
    const left = { ...options };
    if (left.timeoutMs)
      left.timeoutMs = Math.max(0, left.timeoutMs - (performance.now() - started));
    return run(prepare(left, (json) => this.#tools.handlerReturned(...toFields(reply), json)));
  }
}
