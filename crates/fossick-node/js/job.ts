// Reading a native job's events: batches of items, then an outcome or an error.

import { AbortError, type ErrorCode, FossickError } from "./errors.js";
import { encode, type Job, native } from "./native.js";
import type { CallOptions } from "./options.js";

type Event<Item, Outcome> =
  { items: Item[] } | { outcome: Outcome } | { error: { code: ErrorCode; message: string } };

/** A job that has not started, with the signal that cancels it. */
export interface Call {
  job: Job;
  signal: AbortSignal | undefined;
}

export function prepare(options: CallOptions, make: (options: string) => Job): Call {
  return native(() => {
    if (typeof options !== "object") throw new TypeError("the options must be an object");
    const { signal, ...rest } = options;
    return { job: make(encode(rest)), signal };
  });
}

/** Yields each batch, then gives the outcome to `end`. An abort only makes the job end early. */
async function* batches<Item, Outcome>({ job, signal }: Call, end: (outcome: Outcome) => void) {
  const cancel = () => job.cancel();
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  try {
    for (;;) {
      const json = await new Promise<string>((resolve) => native(() => job.request(resolve)));
      const event: Event<Item, Outcome> = JSON.parse(json);
      if ("error" in event) {
        const { code, message } = event.error;
        throw signal?.aborted ? new AbortError(signal.reason) : new FossickError(code, message);
      }
      if ("outcome" in event) return end(event.outcome);
      yield event.items;
    }
  } finally {
    signal?.removeEventListener("abort", cancel);
    job.close();
  }
}

/** Runs a call to its end, aborted or not. */
export async function run<Item, Outcome>(call: Call, take?: (item: Item) => void) {
  let outcome!: Outcome;
  const end = (last: Outcome) => {
    outcome = last;
  };
  for await (const batch of batches<Item, Outcome>(call, end)) {
    for (const item of batch) take?.(item);
  }
  return outcome;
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
  const end = (outcome: Outcome) => {
    if (call.signal?.aborted) throw new AbortError(call.signal.reason);
    iterator.outcome = outcome;
  };
  async function* items() {
    for await (const batch of batches<Item, Outcome>(call, end)) {
      for (const item of batch) {
        if (call.signal?.aborted) throw new AbortError(call.signal.reason);
        yield item;
      }
    }
  }
  const iterator = Object.assign(items(), { outcome: undefined as Outcome | undefined });
  return iterator;
}
