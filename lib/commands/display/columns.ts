/** Lays rows out in columns that fit a width. Whatever a cell holds stays text. @module */

import { inline } from "../../text.ts";
import { clip, type Style, styled, widthOf } from "./terminal.ts";

export type Cell = string | { readonly text: string; readonly style?: Style };

export interface Column {
  /** How narrow it may get. By default it is never cut. */
  readonly least?: number;
  /** Which side is cut. */
  readonly cut?: "end" | "start";
}

const GAP = "  ";

export function layOut(rows: readonly Cell[][], columns: readonly Column[] = [], width = Infinity): string[] {
  const cells = rows.map((row) =>
    row.map((cell) => typeof cell === "string" ? { text: inline(cell) } : { ...cell, text: inline(cell.text) })
  );
  const natural = (cells[0] ?? []).map((_, at) =>
    cells.reduce((most, row) => Math.max(most, widthOf(row[at].text)), 0)
  );
  const widths = narrowed(natural, columns, width);
  return cells.map((row) =>
    widths.map((room, at) => {
      const text = clip(row[at].text, room, columns[at]?.cut);
      return styled(text, row[at].style) + " ".repeat(room - widthOf(text));
    }).join(GAP).trimEnd()
  );
}

/** Takes cells from whichever column is widest for its `least`, and then drops columns from the right. */
function narrowed(natural: readonly number[], columns: readonly Column[], width: number): number[] {
  const widths = natural.map((cells) => Math.min(cells, width));
  const slack = (at: number) => widths[at] / (columns[at]?.least ?? Infinity);
  while (widths.reduce((sum, cells) => sum + GAP.length + cells, -GAP.length) > width) {
    const loosest = [...widths.keys()].reduce((a, b) => (slack(b) > slack(a) ? b : a));
    if (slack(loosest) <= 1) return narrowed(natural.slice(0, -1), columns, width);
    widths[loosest]--;
  }
  return widths;
}
