/** Leaves this process able to read, and to write through the SQLite handles that it has open. */
export function dropPermissions(): void {
  for (const name of ["write", "run", "net", "ffi"] as const) Deno.permissions.revokeSync({ name });
}
