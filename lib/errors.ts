/** What went wrong, stable across releases. */
export type ErrorCode = "usage" | "held" | "not-holder" | "store" | "failed";

const EXIT_CODES: Record<ErrorCode, number> = { usage: 2, held: 3, "not-holder": 3, store: 1, failed: 1 };

/** A failure whose message names the cause and is fit to show as it is. */
export class ProjectLockError extends Error {
  /** Always `"ProjectLockError"`. */
  override name = "ProjectLockError";
  /** The kind of failure. */
  readonly code: ErrorCode;
  /** The status the CLI exits with. */
  readonly exitCode: number;

  /** Creates a failure of the given kind. */
  constructor(code: ErrorCode, message: string, exitCode: number = EXIT_CODES[code]) {
    super(message);
    this.code = code;
    this.exitCode = exitCode;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
