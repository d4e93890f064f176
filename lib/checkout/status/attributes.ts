/** Decides, from attributes and `core.autocrlf`, whether Git changes a file's content as it stages it. @module */

import { ifReadable } from "../../files.ts";
import type { GitConfig } from "../config.ts";
import { type Environment, nameOf } from "../paths.ts";
import type { Checkout } from "../repository.ts";
import { globMatcher, pathGlobMatcher } from "./glob.ts";
import { prefixOf, ruleLines, treeRuleLines, userRuleFile } from "./rule_files.ts";

const [CR, LF] = [13, 10];
const MACRO = "[attr]";

/** Set, unset, a value, or put back to unspecified. */
type State = boolean | string | undefined;

interface Rule {
  readonly pattern: string;
  readonly matches: (path: string) => boolean;
  readonly states: readonly (readonly [string, State])[];
}

export class Attributes {
  readonly #byPrefix = new Map<string, Rule[]>();
  readonly #overrides: Rule[];
  readonly #macros: Map<string, Rule["states"]>;

  constructor(readonly checkout: Checkout, readonly config: GitConfig, env: Environment) {
    const user = ruleLines(userRuleFile(checkout, config.get("core.attributesfile"), "attributes", env));
    const top = this.#parse([`${MACRO}binary -text`, ...user, ...treeRuleLines(checkout, ".gitattributes")], "");
    this.#byPrefix.set("", top);
    this.#overrides = this.#parse(ruleLines(`${checkout.commonDir}/info/attributes`), "");
    const macros = [...top, ...this.#overrides].filter(({ pattern }) => pattern.startsWith(MACRO));
    this.#macros = new Map(macros.map(({ pattern, states }) => [pattern.slice(MACRO.length), states]));
  }

  isFiltered(path: string): boolean {
    const attributes = this.#attributesOf(path);
    return ["filter", "ident", "working-tree-encoding"].some((name) => attributes.get(name));
  }

  convertsLineEndings(path: string, content: Uint8Array): boolean {
    const attributes = this.#attributesOf(path);
    const text = [attributes.get("text"), attributes.get("crlf")]
      .find((state) => typeof state === "boolean" || state === "auto" || state === "input");
    if (text !== undefined) return text === "auto" ? looksLikeText(content) : text !== false;
    if (attributes.get("eol") === "lf" || attributes.get("eol") === "crlf") return true;
    const automatic = this.config.get("core.autocrlf")?.toLowerCase() === "input" || this.config.flag("core.autocrlf");
    return !!automatic && looksLikeText(content);
  }

  /** The last word on each attribute wins, so rules are read backwards. */
  #attributesOf(path: string): Map<string, State> {
    const attributes = new Map<string, State>();
    const fill = (states: Rule["states"]) => {
      for (const [name, state] of states.toReversed()) {
        if (attributes.has(name)) continue;
        attributes.set(name, state);
        if (state === true) fill(this.#macros.get(name) ?? []);
      }
    };
    for (const rule of [...this.#rulesIn(prefixOf(path)), ...this.#overrides].reverse()) {
      if (!rule.pattern.startsWith(MACRO) && rule.matches(path)) fill(rule.states);
    }
    return attributes;
  }

  #rulesIn(prefix: string): Rule[] {
    return this.#byPrefix.getOrInsertComputed(prefix, () => [
      ...this.#rulesIn(prefixOf(prefix)),
      ...this.#parse(treeRuleLines(this.checkout, `${prefix}.gitattributes`), prefix),
    ]);
  }

  #parse(lines: string[], prefix: string): Rule[] {
    const ignoreCase = !!this.config.flag("core.ignorecase");
    return lines.flatMap((line) => {
      const [first, ...words] = line.match(/^\s*"(?:\\.|[^"\\])*"|\S+/g) ?? [];
      if (!first || /^[#!]/.test(first)) return [];
      const pattern = (first.endsWith('"') && ifReadable((): string => JSON.parse(first))) || first;
      const anchored = pattern.includes("/");
      const glob = anchored
        ? pathGlobMatcher(pattern.replace(/^\//, ""), ignoreCase)
        : globMatcher(pattern, ignoreCase);
      const matches = (path: string) => glob(anchored ? path.slice(prefix.length) : nameOf(path));
      return { pattern, matches, states: words.map(parseState) };
    });
  }
}

function parseState(word: string): [string, State] {
  if (word.startsWith("-")) return [word.slice(1), false];
  if (word.startsWith("!")) return [word.slice(1), undefined];
  const [name, value] = word.split("=");
  return [name, value ?? true];
}

/** Git's guess: no NUL, no CR on its own, and at most one control character to 128 printable ones. */
function looksLikeText(content: Uint8Array): boolean {
  let [printable, control] = [0, content.at(-1) === 0x1a ? -1 : 0];
  for (let at = 0; at < content.length; at++) {
    const byte = content[at];
    if (byte === 0 || (byte === CR && content[at + 1] !== LF)) return false;
    if (byte === CR || byte === LF) continue;
    if (byte === 127 || (byte < 32 && !"\b\t\x1b\f".includes(String.fromCharCode(byte)))) control++;
    else printable++;
  }
  return printable >> 7 >= control;
}

export function withoutCarriageReturns(content: Uint8Array): Uint8Array {
  const converted = new Uint8Array(content.length);
  let length = 0;
  for (let at = 0; at < content.length; at++) {
    if (content[at] !== CR || content[at + 1] !== LF) converted[length++] = content[at];
  }
  return converted.subarray(0, length);
}
