/** The protocol's error codes that the engine gives. */
export type ErrorCode =
  | "AMBIGUOUS_TARGET"
  | "ELEMENT_NOT_FOUND"
  | "INCOMPLETE"
  | "INVALID_PARAMS"
  | "NOT_ACTIONABLE"
  | "POLICY_DENIED"
  | "STALE_REF"
  | "VALUE_REJECTED";

/** A failure that the caller is told about. Anything else that is thrown is a bug in the engine. */
export class Refusal extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** What stands in the way for now. Unlike after a refusal, the driver tries again. */
export interface Obstacle {
  obstacle: string;
}
