/** Trouble that was worked around but that the person should hear of. The CLI and the hook each show it. @module */

const pending = new Set<string>();

export function addWarning(message: string): void {
  pending.add(message);
}

/** Returns and forgets the trouble worked around since the last call, such as an invalid setting. */
export function takeWarnings(): string[] {
  const warnings = [...pending];
  pending.clear();
  return warnings;
}
