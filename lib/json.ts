import { unicodeEscape } from "./text.ts";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** JSON with sorted keys and only ASCII, as the lock protocol writes it. */
export function canonicalJson(value: unknown, indent?: number): string {
  const sorted = (_key: string, member: unknown) =>
    isObject(member) ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => (a < b ? -1 : 1))) : member;
  return JSON.stringify(value, sorted, indent).replace(/[\u007f-\uffff]/g, unicodeEscape);
}
