/** Programs that build the command they run from their input or arguments. Plain wrappers are in the table. @module */

import type { Call, Model } from "../call.ts";
import { Options } from "../options.ts";
import type { Status } from "../shell.ts";
import { Input } from "../streams.ts";
import { baseName, dirName, isAmong, linesOf, quotedForShell } from "../text.ts";
import { ignoresArguments } from "./dispatch.ts";

export const RUNNERS: Record<string, Model> = { xargs, parallel, flock, fd, fdfind: fd };

function xargs(call: Call): void {
  const valued = "-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s";
  const options = new Options(call.args, valued, { ordered: true, attached: "-i -l -e" });
  const words = options.operands.length ? options.operands : ["echo"];
  if (ignoresArguments(words[0], !!call.streams.output)) return;
  const text = call.content(options.value("-a --arg-file") ?? "-")();
  const slot = options.has("-I -J -i --replace") ? options.value("-I -J -i --replace") || "{}" : undefined;
  const delimiter = options.value("-d --delimiter")?.replace(/^\\[n0]$/, "\n") ?? (options.has("-0 --null") && "\n");
  const fields = (line: string) => line.match(/"[^"]*"|'[^']*'|\S+/g)?.map((item) => item.replace(/^["']|["']$/g, ""));
  const lines = delimiter ? text.split(delimiter).filter(Boolean) : linesOf(text);
  const batches = options.has("-L -l") ? lines.map((line) => fields(line) ?? []) : undefined;
  const items = delimiter || slot ? lines : fields(text) ?? [];
  const runs = (words: readonly string[]) => call.runs(words, new Input());
  if (slot) return items.forEach((item) => runs(filled(call, words, slot, () => item)));
  if (!items.length && !options.has("-r --no-run-if-empty")) runs(words);
  const size = Math.max(1, Number(options.value("-n --max-args")) || items.length);
  if (batches) batches.forEach((batch) => runs([...words, ...batch]));
  else for (let at = 0; at < items.length; at += size) runs([...words, ...items.slice(at, at + size)]);
}

function filled(call: Call, words: readonly string[], slot: string | RegExp, fill: (slot: string) => string): string[] {
  return words.map((word) => word.replaceAll(slot, (found) => call.budget.spendText(fill(found))));
}

/** The placeholders that `parallel` and `fd` share. Without one, the item comes last. */
function withItem(call: Call, words: readonly string[], item: string, quote = (text: string) => text): string[] {
  const slots = /\{(?:\/\/|\/?\.?)\}/g;
  return filled(call, words.some((word) => word.match(slots)) ? words : [...words, "{}"], slots, (slot) => {
    const part = slot === "{//}" ? dirName(item) : slot.includes("/") ? baseName(item) : item;
    return quote(slot.includes(".") ? part.replace(/\.\w{1,9}$/, "") : part);
  });
}

function parallel(outer: Call): void {
  const options = new Options(outer.args, "-j --jobs -n -N -a --joblog --wd --halt --timeout", { ordered: true });
  const call = outer.within(options.value("--wd")), { operands } = options, divide = operands.indexOf(":::");
  const words = divide < 0 ? operands : operands.slice(0, divide);
  if (options.has("--dry-run")) return;
  call.does("write", options.value("--joblog"));
  for (const item of divide < 0 ? linesOf(call.content(options.value("-a") ?? "-")()) : operands.slice(divide + 1)) {
    call.runsScript(words.length ? withItem(call, words, item, quotedForShell).join(" ") : item);
  }
}

function flock(call: Call): Status {
  const [file, ...words] = new Options(call.args, "-w --timeout -E", { ordered: true }).operands;
  if (words.length && !call.exists(file)) call.does("touch", file);
  return isAmong(words[0], "-c --command") ? call.runsScript(words[1] ?? "") : call.runs(words);
}

function fd(outer: Call): void {
  const start = outer.args.findIndex((arg) => isAmong(arg, "-x -X --exec --exec-batch"));
  const valued = "-e --extension -t --type -E --exclude -d --max-depth -S --search-path --base-directory";
  const options = new Options(start < 0 ? outer.args : outer.args.slice(0, start), valued);
  const call = outer.within(options.value("--base-directory"));
  const roots = [...options.operands.slice(1), ...options.values("--search-path")];
  const [word = ""] = options.operands, extension = options.value("-e --extension");
  const name = (/^\w+$/.test(word) ? `${word}*` : "") + (extension ? `.${extension}` : "");
  const paths = () => (roots.length ? roots : ["."]).map((root) => call.someFilesAt(root, name));
  if (start < 0) return call.printsLines(paths);
  const words = outer.args.slice(start + 1).filter((word) => word !== ";");
  for (const path of paths()) call.runs(withItem(call, words, path));
}
