/** Measuring, cutting and colouring text for a terminal. @module */

import { processEnvironment as env } from "../../checkout/paths.ts";

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 };
export type Style = keyof typeof STYLES;

const isAscii = (text: string) => /^[ -~]*$/.test(text);

export function screenSize(): { columns: number; rows: number } {
  const { columns, rows } = Deno.consoleSize();
  // A pseudo-terminal that nobody has sized reports zero.
  return { columns: columns || 80, rows: rows || 24 };
}

/** Whether `stream` is a terminal that can move its cursor. */
export function isInteractive(stream: { isTerminal(): boolean }): boolean {
  return stream.isTerminal() && env("TERM") !== "dumb";
}

export function styled(text: string, style?: Style): string {
  return style && !env("NO_COLOR") && isInteractive(Deno.stdout) ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
}

let segmenter: Intl.Segmenter | undefined;

function glyphsOf(text: string): string[] {
  if (isAscii(text)) return [...text];
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

/** East Asian scripts and emoji take two cells. */
function cellsOf(glyph: string): number {
  const wide =
    /^[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]|\p{Emoji_Presentation}|\ufe0f/u;
  return glyph >= "\u00a9" || glyph.length > 1 ? 1 + Number(wide.test(glyph)) : 1;
}

export function widthOf(text: string): number {
  return isAscii(text) ? text.length : glyphsOf(text).reduce((sum, glyph) => sum + cellsOf(glyph), 0);
}

/** `text` in at most `width` cells, with an ellipsis for what is cut from its end, or from its start. */
export function clip(text: string, width: number, from: "end" | "start" = "end"): string {
  if (widthOf(text) <= width) return text;
  if (width < 1) return "";
  let room = width - 1;
  const fits = (glyph: string) => (room -= cellsOf(glyph)) >= 0;
  const glyphs = glyphsOf(text);
  return from === "end" ? `${glyphs.filter(fits).join("")}…` : `…${glyphs.reverse().filter(fits).reverse().join("")}`;
}
