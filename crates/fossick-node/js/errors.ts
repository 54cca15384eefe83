/** The stable part of an error. */
export type ErrorCode =
  | "not_found"
  | "denied"
  | "invalid_pattern"
  | "invalid_argument"
  | "timeout"
  | "cancelled"
  | "too_large"
  | "corrupt"
  | "encrypted"
  | "unsupported"
  | "unreadable"
  | "exhausted"
  | "unavailable"
  | "closed"
  | "internal";

/** Why a call failed. Test `code`; the message is for a person or a model. */
export class FossickError extends Error {
  override readonly name: string = "FossickError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** The call's signal was aborted. `cause` is the signal's reason. */
export class AbortError<Partial = unknown> extends FossickError {
  override readonly name = "AbortError";
  /** What `grep`, `glob` or `readFile` had found by then, if it had an answer. */
  readonly partial: Partial | undefined;

  constructor(cause: unknown, partial?: Partial) {
    super("cancelled", "the call was aborted", { cause });
    this.partial = partial;
  }
}
