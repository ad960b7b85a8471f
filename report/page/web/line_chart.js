// Charts with two axes that fit their data.

/**
 * @typedef {{label: string, colour: string, points: number[][], isStepped?: boolean}} Line Its points are in order of x.
 *   Each is [x, y], or in a stepped line with a band between its quartiles [x, y, low, high].
 * @typedef {{x: string, y: string, lines: Line[], range?: [number, number], isLogarithmic?: boolean}} Plot `x` and `y` name the axes.
 *   `range` fixes the second, and the first may be logarithmic.
 * @typedef {{label: string, range: [number, number], isWhole?: boolean, isLogarithmic?: boolean}} Axis Only the one across can be logarithmic.
 */

/** Powers of ten, with their doubles and five-folds where there is room. @param {[number, number]} range @param {number} count */
function logarithmicTicks([low, high], count) {
  const decades = Math.log10(high / low);
  if (decades < 1) return ticks(low, high, count / 2, 1);
  const factors = count >= 3.4 * decades ? [1, 2, 5] : [1];
  const powers = ticks(Math.floor(Math.log10(low)), Math.ceil(Math.log10(high)), count + 2, 1);
  return powers.flatMap((power) => factors.map((factor) => factor * 10 ** power)).filter((tick) => tick >= low && tick <= high);
}

/** An interval with a little room around the values. @param {number[]} values @returns {[number, number]} */
function rangeAround(values) {
  if (values.length === 0) return [0, 1];
  const [low, high] = extentOf(values);
  const isFlat = high - low <= 1e-6 * Math.abs(high); // Such differences are only rounding.
  const margin = 0.05 * (isFlat ? Math.abs(high) || 1 : high - low);
  return [low - margin, high + margin];
}

/** The grid and labels of a chart, and where values fall on it. @param {Axis} across @param {Axis} up @param {number} width @param {number} height */
function drawAxes(across, up, width, height) {
  const label = (/** @type {number} */ tick) => tick.toLocaleString("en", { maximumSignificantDigits: 12 });
  const levels = ticks(...up.range, 6);
  const [left, right, top, bottom] = [10 + Math.max(14, ...levels.map((level) => widthOf(label(level)))), width - 26, 24, height - 36];
  const [warp, unwarp] = across.isLogarithmic ? [Math.log, Math.exp] : [Number, Number];
  const warped = across.range.map((end) => warp(end));
  const [place, y] = [linear(warped, [left, right]), linear(up.range, [bottom, top])];
  const x = (/** @type {number} */ value) => place(warp(value));
  const room = (right - left) / (18 + Math.max(24, widthOf(numeral(across.range[1]))));
  const marks = across.isLogarithmic ? logarithmicTicks(across.range, room) : ticks(...across.range, room, across.isWhole ? 1 : undefined);
  const faint = { fill: FAINT };
  const nodes = [
    drawText(0, 12, fitted(up.label, width), "start", faint),
    ...levels.flatMap((level) => [
      svg("path", { d: `M${left} ${y(level)}H${right}`, stroke: RULE }),
      drawText(left - 6, y(level) + 4, label(level), "end", { ...faint, class: "level" }),
    ]),
    svg("path", { d: `M${left} ${bottom}H${right}`, stroke: FAINT }),
    ...marks.flatMap((tick) => [
      svg("path", { d: `M${x(tick)} ${bottom}v4`, stroke: FAINT }),
      drawText(x(tick), bottom + 17, label(tick), "middle", faint),
    ]),
    drawText((left + right) / 2, bottom + 33, fitted(across.label, width), "middle", faint),
  ];
  return { nodes, x, y, top, bottom, valueAt: (/** @type {number} */ pixel) => unwarp(linear([left, right], warped)(pixel)) };
}

/** @param {Line} line */
function hasBand({ points }) {
  return points[0]?.length === 4;
}

/** @param {Line} line @param {(value: number) => number} x @param {(value: number) => number} y */
function drawBand({ colour, points }, x, y) {
  const corners = points.map(([along, , low, high]) => [x(along), y(low), y(high)].map((pixel) => pixel.toFixed(1)));
  const upper = corners.map(([px, , high]) => `H${px}V${high}`);
  const lower = corners.map(([px, low]) => `V${low}H${px}`).reverse();
  return svg("path", { class: "band", d: `M${corners[0][0]} ${corners[0][2]}${upper.join("")}${lower.join("")}Z`, fill: colour, opacity: 0.2 });
}

/** @param {Line} line @param {(value: number) => number} x @param {(value: number) => number} y */
function drawLine({ colour, points, isStepped }, x, y) {
  const places = points.map(([along, value]) => [x(along).toFixed(1), y(value).toFixed(1)]);
  const moves = places.map(([px, py], index) => (index === 0 ? `M${px} ${py}` : isStepped ? `H${px}V${py}` : `L${px} ${py}`));
  const dots = places.length < 30 ? places.map(([cx, cy]) => svg("circle", { cx, cy, r: 2.5, fill: colour })) : [];
  return [svg("path", { class: "line", d: moves.join(""), fill: "none", stroke: colour, "stroke-width": 2, "stroke-linejoin": "round" }), ...dots];
}

/** A row for each x, and a column for each line and each edge of a band. @param {Plot} plot @returns {Table} */
function tableOfPlot({ x, lines }) {
  const columns = lines.flatMap((line) =>
    (hasBand(line) ? ["", ", lower quartile", ", upper quartile"] : [""]).map((suffix, part) => ({ label: line.label + suffix, points: line.points, part })),
  );
  const values = columns.map(({ points, part }) => new Map(points.map((point) => [point[0], point[1 + part]])));
  const places = [...new Set(values.flatMap((line) => [...line.keys()]))].sort((a, b) => a - b);
  return [[x, ...columns.map(({ label }) => label)], ...places.map((place) => [place, ...values.map((line) => line.get(place) ?? null)])];
}

/**
 * Lines over whole numbers, with their values at a cursor. The cursor follows the pointer, and otherwise rests.
 * @param {() => string} name @param {() => Plot} plotNow
 * @param {{rest: () => number, pick: (x: number) => void}} [cursor] Where it rests, and what a click does. By default it rests at the end.
 */
function lineChart(name, plotNow, cursor) {
  const HEIGHT = 240;
  const readout = html("p", { class: "small readout" });
  /** The pointer's distance from the left edge, while it is over the chart. @type {number | undefined} */
  let pointer;
  let cursorAt = 0;

  /** @param {number} width @param {boolean} isForFile */
  function draw(width, isForFile) {
    const { x: xLabel, y: yLabel, lines, range, isLogarithmic } = plotNow();
    const points = lines.flatMap((line) => line.points);
    const span = points.length > 0 ? extentOf(points.map(([along]) => along)) : [0, 1];
    const axes = drawAxes(
      { label: xLabel, range: [span[0] === span[1] ? 0 : span[0], span[1]], isWhole: true, isLogarithmic: isLogarithmic && span[0] > 0 && span[0] < span[1] },
      { label: yLabel, range: range ?? rangeAround(points.flatMap(([, ...values]) => values)) },
      width,
      HEIGHT,
    );
    const bands = lines.filter(hasBand).map((line) => drawBand(line, axes.x, axes.y));
    const nodes = [...axes.nodes, ...bands, ...lines.flatMap((line) => drawLine(line, axes.x, axes.y))];
    if (!isForFile) {
      const wanted = pointer === undefined ? (cursor?.rest() ?? span[1]) : axes.valueAt(pointer);
      cursorAt = cheapest(points, ([along]) => Math.abs(along - wanted))?.[0] ?? 0;
      nodes.push(svg("path", { d: `M${axes.x(cursorAt)} ${axes.top}V${axes.bottom}`, stroke: INK, opacity: 0.5 }));
      const values = lines.flatMap(({ label, points }) => points.filter(([along]) => along === cursorAt).slice(-1).map(([, value]) => `${label}: ${numeral(value)}`));
      readout.textContent = values.length > 0 ? [`${xLabel}: ${numeral(cursorAt)}`, ...values].join(" · ") : "";
    }
    return stacked({ height: HEIGHT, nodes }, drawLegend(lines.map(({ label, colour }) => ({ label, colour, shape: "line" })), width));
  }

  const chart = figure({ name, title: name, draw, table: () => tableOfPlot(plotNow()) });
  onHover(chart.picture, (point) => {
    pointer = point?.[0];
    chart.redraw();
  });
  if (cursor) chart.picture.onpointerup = () => cursor.pick(cursorAt);
  return { content: [chart.picture, readout], buttons: chart.buttons, redraw: chart.redraw };
}

