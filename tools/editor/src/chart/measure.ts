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

export interface Label extends Size {
  heading: string; // Its first line, which is set apart; "" for none.
  lines: string[];
}

// Each clause begins a line, unless all of them fit on one.
function wrap(text: string): string[] {
  if (lineWidth(text) <= widestLine) return [text];
  const lines: string[] = [];
  for (const clause of text.split(/(?<=,) (?=(?:when|after|for|buffer|restart)\b)/)) {
    const [first = "", ...words] = clause.split(/\s+/);
    let line = first;
    for (const word of words) {
      if (lines.length > mostLines) break;
      const fits = lineWidth(`${line} ${word}`) <= widestLine;
      if (!fits) lines.push(line);
      line = fits ? `${line} ${word}` : word;
    }
    lines.push(line);
  }
  return lines.length > mostLines ? [...lines.slice(0, mostLines - 1), `${lines[mostLines - 1]}…`] : lines;
}

export function labelOf(heading: string, text: string): Label {
  const lines = wrap(text);
  const shown = heading ? [heading, ...lines] : lines;
  const width = Math.min(Math.max(...shown.map(lineWidth)), 1.5 * widestLine);
  return { heading, lines, width: evenSize(width + 38), height: evenSize(shown.length * lineHeight + 8) };
}
