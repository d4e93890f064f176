/** The library functions that write, each as the shell command that does the same. @module */

import type { Call } from "../call.ts";
import { gapIn, isKnown, UNKNOWN } from "../gaps.ts";
import { isAmong, wordsOf } from "../text.ts";
import { textsOf, type Value } from "./values.ts";

/** A name is matched without its `Sync`. A common word counts only after one of `MODULES`. */
const COMMANDS: Record<string, string> = {
  "tee": "writeFile appendFile createWriteStream writeTextFile outputFile writeJson file_put_contents write_text " +
    "write_bytes symlink_to to_csv to_json to_excel to_parquet savefig savetxt FileHandler mkfifo make_archive " +
    ".save .savez .write .truncate .connect .create",
  "touch": "touch utime utimes chmod chown",
  "mkdir": "mkdir makedirs mkdir_p mkpath make_path ensureDir .mkdtemp",
  "rm": "unlink rmdir removedirs rm_f .delete .remove",
  "rm -r": "rmtree rm rm_r rm_rf remove_tree emptyDir",
  "cp": "copyFile copyfile copy2 .copy",
  "cp -T": "copytree cp cp_r",
  "mv": "move mv rename renames .replace",
  "ln -s": "symlink ln_s .link",
  "tar -x -C": "extractall",
};
const MODULES = "os fs fse promises shutil Deno Bun File IO FileUtils Dir sqlite3 np numpy";
const OPENERS = "open fopen ZipFile";
const SPAWNERS = "system popen exec execFile spawn shell_exec Popen check_call check_output getoutput";
const TEMPORARY_FILES = "mkstemp mkdtemp NamedTemporaryFile TemporaryDirectory";

function commandFor(name: string, isQualified: boolean): string | undefined {
  const isNamed = (names: string) => isAmong(name, names) || (isQualified && isAmong(`.${name}`, names));
  return Object.keys(COMMANDS).find((command) => isNamed(COMMANDS[command]));
}

/** As in `Path("x").unlink()`, where the path comes before the dot. */
function isMethodOfPath(name: string, owner: Value | undefined, args: readonly Value[]): boolean {
  if (!owner || isAmong(owner.name, MODULES)) return false;
  if (isAmong(name, "write_text write_bytes symlink_to")) return true;
  if (name === "open" && /^[wax][bt+]*$/.test(textsOf(args[0])[0])) return true;
  if (name === "replace") return args.length === 1; // A string's takes two.
  return owner.texts ? !name.startsWith("to_") : isAmong(name, "unlink touch mkdir rmdir") && !args.length;
}

/** A regular expression has an `exec` too. */
function startsProgram({ owner, name: written }: Value, name: string, [first]: readonly Value[]): boolean {
  if (name === "run" && !owner) return !!first?.items;
  if (written === "exec") return !owner || owner.name === "child_process";
  return owner?.name === "subprocess" || (owner?.name !== "platform" && isAmong(name, SPAWNERS));
}

export class Writes {
  /** Whether a write or a command had a path that could not be worked out. */
  hasUnknownTarget = false;

  /** With `isDoubtful`, as for a script whose branches we do not follow, each write is only a `maybe`. */
  constructor(public call: Call, readonly isDoubtful: boolean) {}

  static knows(name = ""): boolean {
    return isAmong(name, `${OPENERS} ${SPAWNERS} chdir`) || !!commandFor(name, true);
  }

  follow(callee: Value, given: readonly Value[]): void {
    const { owner } = callee, name = callee.name?.replace(/Sync$/, "") ?? "", args = given.filter(({ key }) => !key);
    const keyed = (key: string) => given.flatMap((arg) => [arg, ...arg.items ?? []]).find((arg) => arg.key === key);
    const subjects = isMethodOfPath(name, owner, args) ? [owner!, ...args] : args, here = { texts: ["."] };
    if (name === "chdir") this.call = this.call.within(textsOf(args[0])[0]);
    else if (isAmong(name, OPENERS)) this.#open(subjects, keyed("mode"));
    else if (startsProgram(callee, name, args)) this.#spawn(args, keyed("cwd"));
    else if (name === "map" && args[1] && Writes.knows(args[0].name)) this.follow(args[0], [args[1]]);
    else if (isAmong(name, TEMPORARY_FILES) && keyed("dir")) this.call.does("maybe", textsOf(keyed("dir")));
    else if (name === "unpack_archive") this.#run("tar -x -C", [args[1] ?? keyed("extract_dir") ?? here]);
    else if (name === "extract" && (args[1] ?? keyed("path"))) this.#run("tar -x -C", [args[1] ?? keyed("path")]);
    else if (name === "extractall") this.#run("tar -x -C", [args[0] ?? keyed("path") ?? here]);
    else if (name === "urlretrieve") this.#run("tee", args.slice(1));
    else if (name === "basicConfig" && keyed("filename")) this.#run("tee", [keyed("filename")!]);
    else if (keyed("inplace") && isAmong(name, "input FileInput")) this.#run("tee", args);
    else {
      const isQualified = name !== callee.name || (subjects !== args && name === "replace") ||
        (owner ? isAmong(owner.name, MODULES) : isAmong(name, "copy remove"));
      const command = commandFor(name, isQualified);
      // Perl gives the mode first.
      if (command) this.#run(command, parseInt(subjects[0]?.name ?? "") >= 0 ? subjects.slice(1) : subjects);
    }
  }

  #open(args: readonly Value[], keyedMode: Value | undefined): void {
    const mode = keyedMode ?? args[1], [modeText] = textsOf(mode);
    const [redirection, path] = /^\+?>+(?::\S+)?\s*(.*)/.exec(modeText) ?? [];
    if (redirection) this.#run("tee", [path ? { texts: [path] } : args[2] ?? {}]);
    else if (/^([wax]|r[bt]?\+)/.test(modeText) || /^O_(WR|RDWR|CREAT)/.test(mode?.name ?? "")) this.#run("tee", args);
  }

  #spawn([first = {}, second]: readonly Value[], cwd: Value | undefined): void {
    const call = this.call.within(cwd && textsOf(cwd)[0]), list = second?.items?.some(({ key }) => !key) ? second : {};
    if (this.isDoubtful) return call.does("maybe", ".");
    const words = first.items || list.items ? [...textsOf(first), ...list.texts ?? []] : undefined;
    if (!isKnown((words ?? textsOf(first)).join(""))) this.hasUnknownTarget = true;
    if (words) call.runs(words);
    else for (const script of textsOf(first)) call.runsFragment(script);
  }

  #run(command: string, args: readonly Value[]): void {
    const isPair = /^(cp|mv|ln)/.test(command), [source = UNKNOWN] = textsOf(args[0]);
    if (args.length < (isPair ? 2 : 1)) return;
    for (const path of textsOf(args[isPair ? 1 : 0])) {
      if (gapIn(path) === 0 || (command === "mv" && gapIn(source) === 0)) this.hasUnknownTarget = true;
      if (path === ":memory:" || path.includes("?mode=ro")) continue;
      if (this.isDoubtful) this.call.does("maybe", path);
      else this.call.runs([...wordsOf(command), ...isPair ? [source] : [], path.replace(/^-/, "./-")]);
    }
  }
}
