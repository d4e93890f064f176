/** Git's ignore rules. They say nothing of whether a path is tracked. @module */

import ignore, { type Ignore } from "ignore";
import { ifReadable } from "../../files.ts";
import { type GitConfig, readGitConfig } from "../config.ts";
import { childOf, type Environment, processEnvironment } from "../paths.ts";
import type { Checkout } from "../repository.ts";
import { prefixOf, ruleLines, treeRuleLines, userRuleFile } from "./rule_files.ts";

/** Whether the rules cover `path` or a directory above it. */
export function isIgnored(checkout: Checkout, path: string, env: Environment = processEnvironment): boolean {
  const isDirectory = ifReadable(() => Deno.lstatSync(childOf(checkout.root, path)))?.isDirectory;
  return path !== "" && rulesOf(checkout, env).cover(isDirectory ? childOf(path, "") : path);
}

/** Whether patterns given at the top level, as by `git clean -e`, cover a path. */
export function matchesPatterns(patterns: readonly string[]): (path: string) => boolean {
  const rules = noRules(false).add(patterns);
  return (path) => rules.ignores(path);
}

/** Reads each rule file once, and only when a path below it is asked about. */
export class IgnoreRules {
  readonly #byPrefix = new Map<string, Ignore>();
  readonly #ignoreCase: boolean;

  constructor(readonly checkout: Checkout, config: GitConfig, env: Environment) {
    this.#ignoreCase = !!config.flag("core.ignorecase");
    const top = noRules(this.#ignoreCase)
      .add(ruleLines(userRuleFile(checkout, config.get("core.excludesfile"), "ignore", env)))
      .add(ruleLines(`${checkout.commonDir}/info/exclude`))
      .add(treeRuleLines(checkout, ".gitignore"));
    this.#byPrefix.set("", top);
  }

  /** A directory is given with a closing `/`. */
  cover(path: string): boolean {
    return this.#rulesIn(prefixOf(path)).ignores(path);
  }

  /** One list for all levels, since a deeper file can take back a directory that a higher one ignores. */
  #rulesIn(prefix: string): Ignore {
    return this.#byPrefix.getOrInsertComputed(prefix, () => {
      const above = this.#rulesIn(prefixOf(prefix));
      const own = treeRuleLines(this.checkout, `${prefix}.gitignore`).flatMap((line) => fromTopLevel(line, prefix));
      return own.length ? noRules(this.#ignoreCase).add(above).add(own) : above;
    });
  }
}

function rulesOf(checkout: Checkout, env: Environment): IgnoreRules {
  return new IgnoreRules(checkout, readGitConfig(checkout, env), env);
}

function noRules(ignorecase: boolean): Ignore {
  return ignore({ ignorecase, allowRelativePaths: true });
}

/** A line of the `.gitignore` at `prefix`, as it would be written at the top level. */
function fromTopLevel(line: string, prefix: string): string[] {
  const negation = line.startsWith("!") ? "!" : "";
  const pattern = line.slice(negation.length);
  if (/^\/? *$/.test(pattern)) return [];
  const anchored = /\/(?! *$)/.test(pattern);
  return [
    `${negation}/${prefix.replace(/[*?[\\]/g, "\\$&")}${anchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`,
  ];
}
