// Rows of charts over one axis of steps.

/**
 * @typedef {{x: number, width: number, low: number, high: number}} Column
 * @typedef {object} Row
 * @property {string} name
 * @property {Track} track
 * @property {Track} [expected]
 * @property {HTMLElement} label What stands beside it on the page. A file has its name there.
 * @property {number} height
 * @property {(columnsOf: (track: Track) => Column[]) => SVGElement[]} draw
 * @typedef {{step: number, name: string, colour: string}} Mark
 */

/** A track in whole pixels. Each has the extremes of its steps, so no pulse is lost. @param {Track} track @param {Timeline} timeline @param {number} width */
function toColumns(track, { steps, stepsInBin }, width) {
  const edgeOf = (/** @type {number} */ bin) => Math.floor(Math.min(1, (bin * stepsInBin) / steps) * width);
  /** @type {Column[]} */
  const columns = [];
  track.high.forEach((high, bin) => {
    if (high === null) return;
    const [x, low, last] = [edgeOf(bin), track.low[bin] ?? high, columns.at(-1)];
    const column = { x, width: Math.max(1, edgeOf(bin + 1) - x), low, high };
    if (last?.x === x) Object.assign(last, column, { low: Math.min(last.low, low), high: Math.max(last.high, high) });
    else columns.push(column);
  });
  return columns;
}

/** @param {Gene} gene @param {Track} track @returns {Row} */
function geneRow({ name, source, formula, cells, firstStep, lastStep }, track) {
  const pieces = source.split(/(#.*|^(?:let|use|model) .*)/im).map((piece, index) => html("span", { class: index % 2 ? "faint" : "" }, piece));
  const fired = cells === 0 ? "It never fired." : `It fired in ${counted(cells, "cell")}, from step ${firstStep} to ${lastStep}.`;
  /** @type {Row["draw"]} */
  function draw(columnsOf) {
    const shades = groupBy(columnsOf(track).filter(({ high }) => high > 0), ({ high }) => heatColour(geneShare(high)));
    return [...shades].map(([fill, columns]) => svg("path", { d: columns.map(({ x, width }) => `M${x} 0h${width}v18H${x}z`).join(""), fill }));
  }
  return { name, track, label: html("pre", { title: `${formula}\n${fired}` }, ...pieces), height: 18, draw };
}

/** The least value is some way up the scale, so that it stands out from none. @param {number} value */
function geneShare(value) {
  return 0.25 + 0.75 * value;
}

/** @param {number} width */
function drawGeneScale(width) {
  const marks = [0, 0.25, 0.5, 0.75, 1].map((value) => ({ share: geneShare(value), label: value === 0 ? "> 0" : numeral(value) }));
  return drawColourScale("A gene's value, in the cell where it is highest", marks, width);
}

/**
 * @template T, K
 * @param {T[]} elements @param {(element: T) => K} keyOf
 */
function groupBy(elements, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const element of elements) {
    const key = keyOf(element);
    if (!groups.get(key)?.push(element)) groups.set(key, [element]);
  }
  return groups;
}

/** Names at their steps, each cut short before the next. @param {Mark[]} marks @param {Timeline} timeline @param {number} width @returns {Drawing} */
function drawMarks(marks, { firstStep, steps }, width) {
  const x = linear([firstStep, firstStep + steps], [0, width]);
  const shown = marks.filter(({ step }) => step >= firstStep && step < firstStep + steps);
  const nodes = shown.flatMap(({ step, name, colour }, index) => {
    const room = (index + 1 < shown.length ? x(shown[index + 1].step) : width) - x(step) - 5;
    const label = /^\d/.test(name) && widthOf(name) > room ? "" : fitted(name, room);
    return [svg("path", { d: `M${x(step) + 0.5} 1v16`, stroke: colour }), drawText(x(step) + 4, 13, label, "start", { fill: colour })];
  });
  return { height: LINE_HEIGHT, nodes };
}

/** A row for each bin, with both extremes where a bin has several steps. @param {Row[]} rows @param {Timeline} timeline @returns {Table} */
function tableOfTracks(rows, { firstStep, steps, stepsInBin }) {
  const tracks = rows.flatMap(({ name, track, expected }) => [{ name, track }, ...(expected ? [{ name: `${name} expected`, track: expected }] : [])]);
  const columns = tracks.flatMap(({ name, track: { low, high } }) =>
    stepsInBin === 1 ? [{ name, values: high }] : [{ name: `${name} lowest`, values: low }, { name: `${name} highest`, values: high }],
  );
  const bins = Array.from({ length: Math.ceil(steps / stepsInBin) }, (_, bin) => [firstStep + bin * stepsInBin, ...columns.map(({ values }) => values[bin])]);
  return [["step", ...columns.map(({ name }) => name)], ...bins];
}

/**
 * The rows with a cursor. A click on a chart goes to that step.
 * @param {{name: string, rows: Row[], timeline: Timeline, events: Mark[][], drawKey: (width: number) => Drawing, seek: (step: number) => void}} parts
 */
function trackChart({ name, rows, timeline, events, drawKey, seek }) {
  const { firstStep, steps } = timeline;
  /** @param {string} title @param {(width: number) => Mark[]} marksFor */
  const axis = (title, marksFor) => ({
    name: title,
    label: html("div", { class: "small" }, title),
    draw: (/** @type {number} */ width) => drawMarks(marksFor(width), timeline, width),
  });
  const strips = [
    ...events.filter((marks) => marks.length > 0).map((marks) => axis("", () => marks)),
    ...rows.map((row) => ({
      ...row,
      draw(/** @type {number} */ width) {
        const marks = svg("g", { class: "marks", "shape-rendering": "crispEdges" }, ...row.draw((track) => toColumns(track, timeline, width)));
        return { height: row.height, nodes: [svg("rect", { width, height: row.height, fill: GROUND }), marks] };
      },
    })),
    axis("step", (width) => ticks(firstStep, firstStep + steps, width / 70, 1).map((step) => ({ step, name: numeral(step), colour: FAINT }))),
  ];

  const pictures = strips.map(() => svg("svg", FONT));
  // One reading of the width serves all rows, since each would make the browser lay the page out again.
  REDRAWS.push(() => {
    const width = pictures[0].clientWidth;
    strips.forEach((strip, index) => {
      const { height, nodes } = strip.draw(width);
      pictures[index].replaceChildren(...nodes);
      pictures[index].setAttribute("height", String(height));
    });
  });
  for (const picture of pictures)
    picture.onpointerup = (event) => seek(firstStep + (pointIn(picture, event)[0] / picture.clientWidth) * steps - 0.5);
  const lines = strips.map((strip, index) =>
    html("div", { class: "track" in strip ? "track" : "track axis" }, strip.label, html("div", { class: "plot" }, pictures[index])),
  );
  const element = html("div", { class: "tracks" }, ...lines);

  /** @param {number} width */
  function drawWhole(width) {
    const left = Math.min(200, 10 + Math.max(...strips.map((strip) => widthOf(strip.name))));
    const drawings = strips.map((strip) => {
      const { height, nodes } = strip.draw(width - left);
      const label = drawText(left - 8, height / 2 + 4, fitted(strip.name, left - 8), "end");
      return { height: height + 4, nodes: [label, svg("g", { transform: `translate(${left} 0)` }, ...nodes)] };
    });
    return stacked(...drawings, drawKey(width));
  }

  return {
    content: [element, canvasFor(drawKey).picture],
    buttons: saveButtons({ name: () => name, title: () => name, draw: drawWhole, table: () => tableOfTracks(rows, timeline) }),
    /** @param {number} step */
    moveCursor: (step) => element.style.setProperty("--cursor", `${100 * clamp((step + 0.5 - firstStep) / Math.max(1, steps), 0, 1)}%`),
  };
}

