// A figure is a picture with its legend, drawn in pixels for the width that it has. It saves itself as SVG, and its
// numbers as CSV.

/**
 * @typedef {{height: number, nodes: SVGElement[]}} Drawing
 * @typedef {(string | number | null)[][]} Table The first row names the columns.
 * @typedef {object} Subject
 * @property {() => string} name A part of its files' names.
 * @property {() => string} title
 * @property {(width: number, isForFile: boolean) => Drawing} draw
 * @property {() => Table} table
 * @typedef {{label: string, colour: string, shape?: "disc" | "square" | "line"}} LegendEntry
 */

const FONT = { "font-family": "sans-serif", "font-size": 12, fill: INK };
/** Keeps a text readable over lines. */
const HALO = { stroke: PAPER, "stroke-width": 3, "stroke-linejoin": "round", "paint-order": "stroke" };
const LINE_HEIGHT = 18;

/** What draws each part of the page whose look depends on its width. @type {(() => void)[]} */
const REDRAWS = [];

const RULER = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));
RULER.font = `${FONT["font-size"]}px ${FONT["font-family"]}`;

/** @param {string} text */
function widthOf(text) {
  return RULER.measureText(text).width;
}

/** A text, cut short where it is wider than the room. @param {string} text @param {number} room */
function fitted(text, room) {
  if (widthOf(text) <= room) return text;
  const letters = Math.floor((text.length * room) / widthOf(text)) - 2;
  return letters > 0 ? `${text.slice(0, letters)}…` : "";
}

/** @param {number} x @param {number} y Of the baseline. @param {string} text @param {"start" | "middle" | "end"} anchor @param {Attributes} style */
function drawText(x, y, text, anchor = "start", style = {}) {
  return svg("text", { x, y, "text-anchor": anchor, ...style }, text);
}

/** One drawing below another. @param {Drawing[]} drawings @returns {Drawing} */
function stacked(...drawings) {
  let height = 0;
  const nodes = drawings.map((drawing) => {
    const group = filled(svg("g"), { transform: `translate(0 ${height})` }, drawing.nodes);
    height += drawing.height;
    return group;
  });
  return { height, nodes };
}

/** Sets things of known widths in lines, as words are set. @param {number[]} widths @param {number} room @param {number} gap */
function flow(widths, room, gap) {
  let [x, line] = [0, 0];
  return widths.map((width) => {
    if (x > 0 && x + width > room) [x, line] = [0, line + 1];
    x += width + gap;
    return { x: x - width - gap, line };
  });
}

/** @param {string} text @param {number} width @param {Attributes} style @returns {Drawing} */
function drawParagraph(text, width, style = {}) {
  const words = text.split(" ");
  /** @type {string[][]} */
  const lines = [];
  flow(words.map(widthOf), width, widthOf(" ")).forEach(({ line }, index) => (lines[line] ??= []).push(words[index]));
  const nodes = lines.map((line, index) => drawText(0, 13 + index * LINE_HEIGHT, line.join(" "), "start", style));
  return { height: lines.length * LINE_HEIGHT + 4, nodes };
}

/** The entries of a legend for what a figure has. @param {[isShown: boolean, entry: LegendEntry][]} candidates */
function shownEntries(candidates) {
  return candidates.filter(([isShown]) => isShown).map(([, entry]) => entry);
}

/** @param {LegendEntry[]} entries @param {number} width @returns {Drawing} */
function drawLegend(entries, width) {
  const labels = entries.map(({ label }) => fitted(label, width - 16));
  const places = flow(labels.map((label) => 16 + widthOf(label)), width, 14);
  const nodes = entries.flatMap(({ colour, shape = "disc" }, index) => {
    const [x, middle] = [places[index].x, 14 + places[index].line * LINE_HEIGHT];
    const height = shape === "line" ? 3 : 11;
    const swatch = svg("rect", { x, y: middle - height / 2, width: 11, height, rx: shape === "disc" ? 6 : 1, fill: colour });
    return [swatch, drawText(x + 16, middle + 4, labels[index])];
  });
  return { height: 6 + LINE_HEIGHT * ((places.at(-1)?.line ?? -1) + 1), nodes: [svg("g", { class: "legend" }, ...nodes)] };
}

/**
 * The colours of a heat map, with its name above them and its ticks below.
 * @param {string} name @param {{share: number, label: string}[]} marks @param {number} room @returns {Drawing}
 */
function drawColourScale(name, marks, room) {
  const [left, width] = [18, Math.min(300, room - 40)];
  const swatches = Array.from({ length: HEAT_SHADES }, (_, shade) => {
    const [from, to] = [shade - 0.5, shade + 0.5].map((edge) => left + width * clamp(edge / (HEAT_SHADES - 1), 0, 1));
    return svg("rect", { x: from, y: 24, width: to - from, height: 10, fill: heatColour(shade / (HEAT_SHADES - 1)), "shape-rendering": "crispEdges" });
  });
  const labels = marks.flatMap(({ share, label }) => [
    svg("path", { d: `M${left + width * share} 34v4`, stroke: FAINT }),
    drawText(left + width * share, 50, label, "middle", { fill: FAINT }),
  ]);
  return { height: 54, nodes: [svg("g", { class: "scale" }, drawText(0, 18, fitted(name, room)), ...swatches, ...labels)] };
}

/** A file that needs no style sheet, in the light theme, with the page's title and its own. @param {Subject} subject */
function toSvg(subject) {
  const [width, margin] = [680, 12];
  const { height, nodes } = stacked(drawParagraph(`${document.title}: ${subject.title()}`, width), subject.draw(width, true));
  const size = { width: width + 2 * margin, height: height + 2 * margin };
  const ground = svg("rect", { x: -margin, y: -margin, ...size, fill: PAPER });
  const root = svg("svg", { ...size, viewBox: `${-margin} ${-margin} ${size.width} ${size.height}`, ...FONT }, ground, ...nodes);

  const probe = document.body.appendChild(html("div", { class: "light" }));
  const palette = getComputedStyle(probe);
  for (const element of [root, ...root.querySelectorAll("*")]) {
    for (const paint of ["fill", "stroke"]) {
      const variable = element.getAttribute(paint)?.match(/^var\((.*)\)$/);
      if (variable) element.setAttribute(paint, palette.getPropertyValue(variable[1]).trim());
    }
  }
  probe.remove();
  return new XMLSerializer().serializeToString(root);
}

/** A text that a spreadsheet would take for a formula gets an apostrophe. @param {Table} table */
function toCsv(table) {
  const cellOf = (/** @type {string | number | null} */ value) => {
    if (typeof value !== "string") return value ?? "";
    const text = value.replace(/^[=+\-@\t\r]/, "'$&");
    return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return table.map((row) => `${row.map(cellOf).join(",")}\n`).join("");
}

/** @param {string} fileName @param {string} content */
function download(fileName, content) {
  const link = html("a", { href: URL.createObjectURL(new Blob([content])), download: fileName });
  link.click();
  URL.revokeObjectURL(link.href);
}

/** @param {string} format @param {() => string} name @param {() => string} content */
function saveButton(format, name, content) {
  return button(format, `Save as ${format}`, () => {
    const stem = `${document.title.replace(/\.genome$/, "")} ${name()}`.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
    download(`${stem}.${format.toLowerCase()}`, content());
  });
}

/** @param {Subject} subject @param {HTMLElement[]} others The buttons of further formats. */
function saveButtons(subject, ...others) {
  const buttons = [saveButton("SVG", subject.name, () => toSvg(subject)), saveButton("CSV", subject.name, () => toCsv(subject.table()))];
  return html("span", { class: "group" }, ...buttons, ...others);
}

/** An element that shows a drawing. It lasts while its contents are replaced, so it can take the pointer's events. @param {(width: number) => Drawing} draw */
function canvasFor(draw) {
  const picture = svg("svg", FONT);
  function redraw() {
    const { height, nodes } = draw(picture.clientWidth);
    picture.replaceChildren(...nodes);
    picture.setAttribute("height", String(Math.ceil(height)));
  }
  REDRAWS.push(redraw);
  return { picture, redraw };
}

/** @param {Subject} subject @param {HTMLElement[]} otherButtons */
function figure(subject, ...otherButtons) {
  return { ...canvasFor((width) => subject.draw(width, false)), buttons: saveButtons(subject, ...otherButtons) };
}

