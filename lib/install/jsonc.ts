/**
 * Adds to and removes from a JSON text that may have comments.
 *
 * Invariant: no byte outside the member changes but its comma, so removing what was appended restores the text.
 * `modify` from jsonc-parser would reformat the neighbouring lines and drop the comments between members.
 *
 * @module
 */

import {
  createScanner,
  type Node,
  type ParseError,
  type ParseOptions,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { ProjectLockError } from "../errors.ts";

export type { Node };

const BOM = /^\ufeff/;

/** The tree of a text whose top level is an object. */
export function parseObject(text: string): Node {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    // A space stands in for the byte order mark, so that offsets stay true.
    root = parseTree(text.replace(BOM, " "), errors, { allowTrailingComma: true });
  } catch (error) {
    throw error instanceof RangeError ? new ProjectLockError("failed", "it is nested too deeply") : error;
  }
  if (errors.length) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    const problem = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&").toLowerCase();
    throw new ProjectLockError("failed", `it is not valid JSON (line ${line}: ${problem})`);
  }
  if (root?.type !== "object") throw new ProjectLockError("failed", "it does not hold a JSON object");
  return root;
}

export type Extra = "a byte order mark" | "comments" | "trailing commas";

/** What a text that {@link parseObject} accepts holds beyond plain JSON. */
export function extrasIn(text: string): Extra[] {
  const failsWith = (options: ParseOptions) => {
    const errors: ParseError[] = [];
    parseTree(text.replace(BOM, ""), errors, options);
    return errors.length > 0;
  };
  const found: Record<Extra, boolean> = {
    "a byte order mark": BOM.test(text),
    comments: failsWith({ allowTrailingComma: true, disallowComments: true }),
    "trailing commas": failsWith({}),
  };
  return (Object.keys(found) as Extra[]).filter((extra) => found[extra]);
}

/** The value of `key`. Of repeated keys the last counts, as it does for `JSON.parse`. */
export function member(object: Node | undefined, key: string): Node | undefined {
  return properties(object).findLast(([name]) => name === key)?.[1];
}

/** The keys and values of an object; none for any other node. */
export function properties(object: Node | undefined): [string, Node][] {
  if (object?.type !== "object") return [];
  return object.children!.map(({ children }) => [children![0].value, children![1]]);
}

export function hasSiblings(element: Node): boolean {
  return element.parent!.children!.length > 1;
}

/** Appends an element to an array, or with `key` a property to an object. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const last = container.children!.at(-1);
  const closer = endOf(container) - 1;
  const tail = text.slice(0, closer).trimEnd().length;
  const oneLine = !text.slice(container.offset, closer).includes("\n");
  const outer = lineStart(text, container);
  const start = last && oneLine ? " " : outer + indentUnit(text);
  const added = start + (key ? `${JSON.stringify(key)}: ` : "") + render(text, value, start);
  if (!last) return splice(text, tail, tail, oneLine ? added + outer : added);
  if (commaAfter(text, last) !== undefined) return splice(text, tail, tail, `${added},`);
  return splice(splice(text, tail, tail, added), endOf(last), endOf(last), ",");
}

export function replace(text: string, node: Node, value: unknown): string {
  return splice(text, node.offset, endOf(node), render(text, value, lineStart(text, node)));
}

/** Removes a value, with its key and with each container that would be left with nothing, not even a comment. */
export function remove(text: string, value: Node): string {
  const node = value.parent!.type === "property" ? value.parent! : value;
  const container = node.parent!;
  const others = text.slice(container.offset + 1, node.offset) + text.slice(endOf(node), endOf(container) - 1);
  if (/^\s*,?\s*$/.test(others)) return container.parent ? remove(text, container) : replace(text, container, {});

  const previous = container.children![container.children!.indexOf(node) - 1];
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  // What follows on the same line must not slide up into a line comment.
  const before = text.slice(0, node.offset).trimEnd();
  const keepsBreak = /\/\/.*$/.test(before.slice(previous ? endOf(previous) : container.offset)) &&
    !/^,?[ \t]*\r?\n/.test(text.slice(endOf(node)));
  const cuts = [[keepsBreak ? node.offset : before.length, endOf(node)], ...comma ? [[comma, comma + 1]] : []];
  return cuts.sort(([a], [b]) => b - a).reduce((rest, [start, end]) => splice(rest, start, end, ""), text);
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** A line break and the indentation of the line on which `node` starts. */
function lineStart(text: string, node: Node): string {
  const line = text.slice(text.lastIndexOf("\n", node.offset) + 1, node.offset);
  return (text.includes("\r\n") ? "\r\n" : "\n") + /^[ \t]*/.exec(line)![0];
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

/** `value` with each further line begun by `start`, or on one line if `start` holds no line break. */
function render(text: string, value: unknown, start: string): string {
  if (!start.includes("\n")) return JSON.stringify(value);
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", start);
}
