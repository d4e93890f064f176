/** Shows pre-flight findings, on GitHub Actions also as annotations and a job summary. @module */

import { processEnvironment } from "../checkout/paths.ts";
import { messageOf } from "../errors.ts";
import { canonicalJson } from "../json.ts";
import { printRaw, warn } from "../output.ts";
import { inline } from "../text.ts";
import type { Finding } from "./preflight_findings.ts";

export function report(findings: readonly Finding[], json: boolean): void {
  const blockers = findings.filter(({ state }) => state === "held" || state === "unknown");
  const lines = findings.map((finding) => `${finding.state.toUpperCase().padEnd(7)}  ${sentence(finding)}`);
  printRaw(inert(`${json ? canonicalJson({ clear: !blockers.length, findings }, 2) : lines.join("\n")}\n`));
  if (processEnvironment("GITHUB_ACTIONS") !== "true") return;

  // The runner reads commands on both streams, and JSON must have stdout to itself.
  printRaw(inert(blockers.map(annotation).join("")), json ? Deno.stderr : Deno.stdout);
  const summaryFile = processEnvironment("GITHUB_STEP_SUMMARY");
  try {
    if (summaryFile) Deno.writeTextFileSync(summaryFile, summary(findings, !blockers.length), { append: true });
  } catch (error) {
    warn(`project-lock: Cannot write the job summary: ${messageOf(error)}`);
  }
}

function sentence({ kind, name, detail }: Finding): string {
  return inline(`${kind} ${name}${detail ? `: ${detail}` : ""}`);
}

/** The runner obeys its older `##[command]` form anywhere in a line. The escape means the same in JSON. */
function inert(text: string): string {
  return text.replaceAll("##[", "##\\u005b");
}

function annotation(finding: Finding): string {
  const title = finding.state === "held" ? "Held by someone else" : "Lock could not be checked";
  return `::error title=${title}::${sentence(finding).replaceAll("%", "%25")}\n`;
}

/** An HTML table, because Markdown is not read inside one until a blank line. */
function summary(findings: readonly Finding[], clear: boolean): string {
  const escaped = (text: string) => inline(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const code = (text?: string) => (text ? `<code>${escaped(text)}</code>` : "");
  const row = (tag: string, cells: string[]) => `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join("")}</tr>`;
  return [
    "",
    `### project-lock pre-flight: ${clear ? "clear" : "not clear"}`,
    "",
    "<table>",
    row("th", ["State", "Kind", "Name", "Detail"]),
    ...findings.map(({ state, kind, name, detail }) => row("td", [state, kind, code(name), code(detail)])),
    "</table>",
    "\n",
  ].join("\n");
}
