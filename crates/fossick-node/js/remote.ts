// Files that are somewhere else, such as in a container, and the round trip that reaches them.

import { inspect } from "node:util";
import {
  addon,
  encode,
  type NativeEngine,
  type NativeTools,
  native,
  wellFormed,
} from "./native.js";
import type { CallOptions, RemoteSettings } from "./options.js";

/**
 * Runs `command` where the files are, with `input` as its standard input, and gives its standard
 * output. No word of `command` needs quoting, unless `binary` does. The signal says when to give up.
 */
export type Transport = (
  command: string[],
  input: string,
  options: { signal: AbortSignal },
) => string | Uint8Array | Promise<string | Uint8Array>;

/** What a host asks of the tools, as the addon takes it. */
export type Question =
  | { call: { name: string; arguments: string } }
  | { paths_outside: { name: string; arguments: string } }
  | { has_stamp: { path: string; stamp: string } };

/** The longest delay that a timer takes. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** For the other modules of this package. */
export let nativeRemote: (remote: Remote) => NativeEngine;
/** Answers `questions` in one round trip. */
export let roundTrip: <Answer>(
  remote: Remote,
  tools: NativeTools,
  questions: Question[],
  options: CallOptions,
) => Promise<Answer[]>;

/**
 * A tree at the far end of a transport, where the same version of the `fossick` binary is installed.
 * Give it to `Tools` in place of an `Engine`.
 */
export class Remote {
  readonly #engine: NativeEngine;
  readonly #transport: Transport;
  readonly #binary: string;

  static {
    nativeRemote = (remote) => remote.#engine;
    roundTrip = (remote, tools, questions, options) => remote.#ask(tools, questions, options);
  }

  constructor(transport: Transport, root: string, settings: RemoteSettings = {}) {
    const { binary = "fossick", ...rest } = settings;
    this.#transport = transport;
    this.#binary = binary;
    this.#engine = native(() => {
      if (typeof transport !== "function") throw new TypeError("the transport must be a function");
      return new addon.Engine(root, encode(rest), true);
    });
  }

  async #ask<Answer>(tools: NativeTools, questions: Question[], options: CallOptions) {
    const { signal, ...rest } = options;
    const json = JSON.stringify(questions, wellFormed);
    const [args, input, seconds]: [string[], string, number] = JSON.parse(
      native(() => tools.remoteRequest(json, encode(rest))),
    );

    const stop = new AbortController();
    const stopped = new Promise<never>((_, reject) =>
      stop.signal.addEventListener("abort", reject),
    );
    // A transport may throw before this is awaited.
    stopped.catch(() => {});
    const cancel = () => stop.abort();
    const timer = setTimeout(cancel, Math.min(seconds * 1000, MAX_DELAY_MS));
    signal?.addEventListener("abort", cancel);
    let answer: () => string;
    try {
      signal?.throwIfAborted();
      const running = this.#transport([this.#binary, ...args], input, { signal: stop.signal });
      const output = toText(await Promise.race([running, stopped]));
      answer = () => tools.remoteAnswers(json, output);
    } catch (error) {
      let code = "unavailable";
      if (stop.signal.aborted) code = "timeout";
      if (signal?.aborted) code = "cancelled";
      const detail = (error instanceof Error && error.message) || inspect(error);
      answer = () => tools.remoteFailed(json, code, detail);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
    }
    return JSON.parse(native(answer)) as Answer[];
  }
}

function toText(output: string | Uint8Array): string {
  if (typeof output === "string") return output;
  if (output instanceof Uint8Array) return new TextDecoder().decode(output);
  throw new TypeError("it must give the command's output, as a string or as bytes");
}
