// The sizes of the chart's texts, which the layout needs before anything is drawn. The fonts are those of chart.css.
import { evenSize, type Size } from "./geometry";

const widestLine = 150;
const mostLines = 4;
const lineHeight = 14;

const pen = document.createElement("canvas").getContext("2d");

function widthOf(text: string, font: string): number {
  if (!pen) return text.length * 8;
  pen.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return pen.measureText(text).width;
}

export const nameWidth = (name: string) => Math.min(widthOf(name, "600 13px"), 320);

const lineWidth = (line: string) => widthOf(line, "11.5px");

// Heads the label of a rule that has no `from`.
export const fromAny = "from any state";

export interface Label extends Size {
  lines: string[];
}

export function labelOf(text: string, isFromAny: boolean): Label {
  const lines: string[] = [];
  for (const word of text.split(/\s+/)) {
    const last = lines.at(-1);
    if (last !== undefined && lineWidth(`${last} ${word}`) <= widestLine) lines[lines.length - 1] = `${last} ${word}`;
    else if (lines.length < mostLines) lines.push(word);
    else {
      lines[lines.length - 1] = `${last ?? ""}…`;
      break;
    }
  }
  const shown = isFromAny ? [fromAny, ...lines] : lines;
  const width = Math.min(Math.max(...shown.map(lineWidth)), 1.5 * widestLine);
  return { lines, width: evenSize(width + 36), height: evenSize(shown.length * lineHeight + 6) };
}
