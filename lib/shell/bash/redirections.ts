/** Redirections and here-documents: the files they write, and the streams they give a command. @module */

import type { HereDoc, Redirection } from "unbash";
import { UNKNOWN } from "../gaps.ts";
import type { Shell } from "../shell.ts";
import { Input, type Lazy, once, type Streams, textOf } from "../streams.ts";
import { withoutTrailing } from "../text.ts";
import { expandQuoted, expandText, expandWord } from "./words.ts";

export function withRedirections(
  redirections: readonly Redirection[],
  shell: Shell,
  { input, output }: Streams,
  work: (streams: Streams) => Shell[],
): Shell[] {
  const { disk } = shell;
  let captured: [path: string, output: Lazy[]] | undefined;
  for (const redirection of redirections) {
    if (redirection.type === "HereDoc") input = new Input(documentOf(redirection, shell));
    if (redirection.type === "HereDoc" || !redirection.target) continue;
    const { operator, descriptor, target } = redirection;
    const isOutput = !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1);
    for (const name of operator === "<<<" ? [expandText(target, shell)] : expandWord(target, shell)) {
      const path = shell.path(name);
      if (operator === "<<<") input = new Input(() => `${name}\n`);
      else if (operator === "<") input = new Input(disk.content(path));
      else if (operator === "<&") input = new Input();
      else if (name === "" || name === "/dev/null" || (operator === ">&" && isDescriptor(name))) {
        if (isOutput) output = undefined;
      } else {
        if (isOutput) captured = [path, output = operator.endsWith(">>") ? [disk.content(path)] : []];
        shell.ledger.apply("write", path);
      }
    }
  }
  const ends = work({ input, output });
  if (captured) disk.noteContent(captured[0], textOf(captured[1], shell.budget));
  return ends;
}

/** As in `>&2`, `>&3-`, `>&-` and `>&$fd`. */
function isDescriptor(name: string): boolean {
  return name === UNKNOWN || Number.isInteger(Number(withoutTrailing("-", name)));
}

function documentOf({ body, delimiter, operator }: HereDoc, outer: Shell): Lazy {
  const runsCommands = !delimiter?.quoted && (body.text.includes("$(") || body.text.includes("`"));
  const shell = runsCommands ? outer : outer.fork();
  const document = once(() => {
    let { text } = body;
    if (!delimiter?.quoted) text = body.parts ? expandQuoted(body.parts, shell) : text.replace(/\\([$`\\])/g, "$1");
    return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
  });
  if (runsCommands) document();
  return document;
}
