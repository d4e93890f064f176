/** Archivers, compressors and downloaders whose output has a name that must be worked out. @module */

import { childOf } from "../../checkout/paths.ts";
import type { Call, Model } from "../call.ts";
import { SOME_FILES } from "../gaps.ts";
import { Options } from "../options.ts";
import { baseName, isAmong } from "../text.ts";

export const ARCHIVERS: Record<string, Model> = { tar, bsdtar: tar, curl, wget, dd };

const TAR_VALUED = "-f --file -C --directory -T --files-from -X --exclude-from --exclude -I -b -g -N --transform " +
  "--strip-components --owner --group --mode --mtime --listed-incremental";

/** The old form, `tar czf x`, has its letters first and their values after them. */
function withDashes([first = "", ...rest]: readonly string[]): string[] {
  if (!/^[a-z]{1,20}$/i.test(first)) return [first, ...rest];
  const withValue = (option: string) => [option, ...isAmong(option, TAR_VALUED) ? rest.splice(0, 1) : []];
  const given = [...first].flatMap((letter) => withValue(`-${letter}`));
  return [...given, ...rest];
}

function tar(call: Call): void {
  const options = new Options(withDashes(call.args), TAR_VALUED), { operands } = options;
  const inside = call.withinEach(options.values("-C --directory"));
  if (options.has("-c --create -r --append -u --update -A --delete")) {
    call.does("write", options.values("-f --file -g --listed-incremental"));
    if (options.has("--remove-files")) inside.does("purge", operands);
  } else if (options.has("-x --extract --get") && !options.has("-O --to-stdout --to-command")) {
    const isNamed = operands.length > 0 && !options.has("--strip-components --wildcards --transform");
    const keeps = options.has("-k --keep-old-files --skip-old-files");
    if (isNamed) inside.does("rewrite", operands);
    else inside.does(keeps ? "build" : "unpack", options.value("--one-top-level") ?? ".");
  }
}

export function compress(call: Call, [suffix]: readonly string[]): void {
  const options = new Options(call.args, "-o -S --suffix -T"), output = options.value("-o");
  if (options.has("-c --stdout --to-stdout -t --test -l --list")) return;
  const expands = options.has("-d --decompress") || call.name.includes("un");
  const keeps = isAmong(suffix, "gz bz2 xz") ? options.has("-k --keep") : !options.has("--rm");
  call.does("write", output);
  for (const operand of options.operands) {
    const file = call.isDirectory(operand) ? childOf(operand, SOME_FILES) : operand;
    if (!output && file !== "-") call.does("write", expands ? file.replace(/\.\w+$/, "") : `${file}.${suffix}`);
    if (!keeps) call.does("remove", file);
  }
}

const nameInUrl = (url: string) => baseName(url.split(/[?#]/, 1)[0]);

function curl(call: Call): void {
  const logs = "-D --dump-header -c --cookie-jar --trace --trace-ascii --stderr --etag-save --libcurl";
  const valued = `-o --output --output-dir ${logs} -X --request -H --header -d --data --data-raw --data-binary ` +
    "--json -F --form -u --user -A -e -b -T --upload-file -w --write-out -m --max-time -x -K -C -r -E -z " +
    "--retry --connect-timeout";
  const options = new Options(call.args, valued);
  const remote = options.has("-O --remote-name --remote-name-all") ? options.operands.map(nameInUrl) : [];
  const uploads = options.has("-T --upload-file")
    ? options.operands.flatMap((url) => /^file:\/\/(.+)/.exec(url)?.[1] ?? [])
    : [];
  call.does("write", [...options.values(logs), ...uploads]);
  call.within(options.value("--output-dir")).does("write", [...options.values("-o --output"), ...remote]);
}

function wget(call: Call): void {
  const logs = "-o --output-file -a --append-output --save-cookies";
  const valued = `-O --output-document ${logs} -P --directory-prefix -i -t -T -U -e --header --post-data`;
  const options = new Options(call.args, valued), file = options.value("-O --output-document");
  const inside = call.within(options.value("-P --directory-prefix"));
  call.does("write", options.values(logs));
  if (file) call.does("write", file);
  else if (options.has("-r --recursive -m --mirror -i -p")) inside.does("build", ".");
  else if (!options.has("--spider")) inside.does("write", options.operands.map(nameInUrl));
}

function dd(call: Call): void {
  call.does("write", call.args.findLast((arg) => arg.startsWith("of="))?.slice("of=".length));
}
