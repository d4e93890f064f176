/** What is assumed of a program that nothing here describes. @module */

import type { Call } from "../call.ts";
import { Options } from "../options.ts";

const OUTPUTS = "-o --out --output --outfile --out-file --output-file --outdir --out-dir --outDir --output-dir " +
  "--output-path --dest --destination --target-dir --log-file --cwd --directory";
const IN_PLACE = "--write --fix --in-place --inplace";

/** It may write where it runs, and where options of the usual names send it. Other paths are only mentioned. */
export function assumeConventions(call: Call, args: readonly string[] = call.args): void {
  const options = new Options(args, OUTPUTS, { words: true });
  call.does("maybe", [".", ...options.values(OUTPUTS), ...options.has(IN_PLACE) ? options.operands : []]);
}
