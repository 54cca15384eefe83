// Reading a native job's events: batches of items, then an outcome or an error.

import { AbortError, type ErrorCode, FossickError } from "./errors.js";
import { encode, type Job, native } from "./native.js";
import type { CallOptions } from "./options.js";

/** Some of a call's items. The last batch also has the call's outcome. */
interface Batch<Item, Outcome> {
  items: Item[];
  /** The indexes of grep's items that hold more matches of the file before them. */
  continuations: number[];
  outcome?: Outcome;
}

interface Failure {
  code: ErrorCode;
  message: string;
}

/** A job that has not started, with the signal that cancels it. */
export interface Call {
  job: Job;
  signal: AbortSignal | undefined;
}

/** Makes a job, by giving `make` the options as JSON. */
export function prepare(options: CallOptions, make: (options: string) => Job): Call {
  return native(() => {
    if (typeof options !== "object") throw new TypeError("the options must be an object");
    const { signal, ...rest } = options;
    return { job: make(encode(rest)), signal };
  });
}

/** Yields each batch. An abort does not throw here: it makes the job end with what it has. */
async function* batches<Item, Outcome>({ job, signal }: Call) {
  const cancel = () => job.cancel();
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  try {
    for (;;) {
      const json = await new Promise<string>((resolve) => native(() => job.request(resolve)));
      const event: Batch<Item, Outcome> | Failure = JSON.parse(json);
      if ("code" in event) {
        if (signal?.aborted) throw new AbortError(signal.reason);
        throw new FossickError(event.code, event.message);
      }
      yield event;
      if ("outcome" in event) return;
    }
  } finally {
    signal?.removeEventListener("abort", cancel);
    job.close();
  }
}

/** Runs a call to its end, aborted or not, and returns its outcome. `take` is given each item. */
export async function run<Item, Outcome>(
  call: Call,
  take?: (item: Item, isContinuation: boolean) => void,
): Promise<Outcome> {
  let outcome: Outcome | undefined;
  for await (const batch of batches<Item, Outcome>(call)) {
    for (const [index, item] of batch.items.entries()) {
      take?.(item, batch.continuations.includes(index));
    }
    outcome = batch.outcome;
  }
  return outcome as Outcome;
}

/** `result`, unless the call was aborted. */
export function unlessAborted<Result>({ signal }: Call, result: Result): Result {
  if (signal?.aborted) throw new AbortError(signal.reason, result);
  return result;
}

/** The items of a call, for one `for await`. It starts when read; leaving the loop stops it. */
export interface Stream<Item, Outcome> extends AsyncIterableIterator<Item> {
  /** A search's report, or a read's whole content, once every item has been taken. */
  readonly outcome: Outcome | undefined;
}

export function stream<Item, Outcome>(call: Call): Stream<Item, Outcome> {
  async function* items() {
    for await (const batch of batches<Item, Outcome>(call)) {
      for (const item of batch.items) {
        if (call.signal?.aborted) throw new AbortError(call.signal.reason);
        yield item;
      }
      if (call.signal?.aborted) throw new AbortError(call.signal.reason);
      iterator.outcome = batch.outcome;
    }
  }
  const iterator = Object.assign(items(), { outcome: undefined as Outcome | undefined });
  return iterator;
}
