// The panels of the signals and of the genes, step by step.

/** @type {Mark[][]} */
const EVENTS = [
  about.phases.filter(({ name }) => name !== "").map((phase) => ({ ...phase, colour: FAINT })),
  about.injuries.map(({ step }) => ({ step, name: "injury", colour: RED })),
];

/** Bars that are solid up to the lowest value of their steps, and paler up to the highest. @param {string} name @param {Track} track @param {string} colour @param {Track} [targets] @returns {Row} */
function signalRow(name, track, colour, targets) {
  const HEIGHT = 40;
  const expected = targets?.high.some((value) => value !== null) ? targets : undefined;
  const top = Math.max(1, ...track.high.map((value) => value ?? 0));
  const y = (/** @type {number} */ value) => linear([0, top], [HEIGHT - 1.5, 1.5])(value).toFixed(1);
  /** @type {Row["draw"]} */
  function draw(columnsOf) {
    const columns = columnsOf(track);
    const bars = (/** @type {"low" | "high"} */ end) =>
      columns.map((column) => (column[end] > 0 ? `M${column.x} ${HEIGHT}V${y(column[end])}h${column.width}V${HEIGHT}z` : "")).join("");
    const marks = (expected ? columnsOf(expected) : []).map(({ x, width, low, high }) => `M${x} ${y(low)}h${width}M${x} ${y(high)}h${width}`);
    return [
      svg("path", { d: bars("high"), fill: colour, opacity: 0.55 }),
      svg("path", { d: bars("low"), fill: colour }),
      svg("path", { d: marks.join(""), stroke: INK, "stroke-width": 3 }),
      drawText(3, 12, top > 1 ? `up to ${numeral(top)}` : "", "start", { "font-size": 11 }),
    ];
  }
  return { name, track, expected, label: html("div", { title: name }, name, html("div", { class: "small" })), height: HEIGHT, draw };
}

/** A track's value in a step, or its range where a bin has several. @param {Track} track @param {number} step */
function valueAt({ low, high }, step) {
  const bin = Math.floor((step - series.firstStep) / series.stepsInBin);
  const ends = [...new Set([low[bin], high[bin]])].filter((value) => typeof value === "number");
  return ends.map(numeral).join(" to ");
}

/** @param {Controls} controls @returns {Panel} */
function signalsPanel({ view, seek }) {
  const [reward, neurons, synapses] = series.counts;
  const rows = [
    ...series.inputs.map((track, index) => signalRow(about.sensors[index], track, SKY)),
    ...series.outputs.map((track, index) => signalRow(about.actuators[index], track, ORANGE, series.expected[index])),
    ...(reward.high.some((value) => value !== null) ? [signalRow("reward", reward, GREEN)] : []),
    signalRow("neurons", neurons, "var(--grey)"),
    signalRow("synapses", synapses, "var(--grey)"),
  ];
  const key = shownEntries([
    [series.inputs.length > 0, { label: "input, from 0 to 1", colour: SKY, shape: "square" }],
    [series.outputs.length > 0, { label: "output", colour: ORANGE, shape: "square" }],
    [rows.some(({ expected }) => expected), { label: "expected output", colour: INK, shape: "line" }],
    [series.inputs.length > 0, { label: "pale: reached in only some of a pixel's steps", colour: PAPER }],
  ]);
  const chart = trackChart({ name: "signals", rows, timeline: series, events: EVENTS, drawKey: (width) => drawLegend(key, width), seek });
  function show() {
    chart.moveCursor(view.frame.step);
    for (const { label, track } of rows) label.children[0].textContent = valueAt(track, view.frame.step);
  }
  return { element: card("signals", "Signals", [chart.buttons], ...chart.content), show };
}

/** @param {Controls} controls @returns {Panel} */
function genesPanel({ view, seek }) {
  const rows = about.genes.map((gene, index) => geneRow(gene, series.genes[index]));
  const chart = trackChart({ name: "genes", rows, timeline: series, events: EVENTS, drawKey: drawGeneScale, seek });
  function show() {
    chart.moveCursor(view.frame.step);
    const values = chosenCell(view)?.genes ?? [];
    rows.forEach(({ label }, gene) => label.classList.toggle("firing", values[gene] > 0));
  }
  const key = html("span", { class: "small" }, "Those that fire in the chosen cell are marked.");
  return { element: card("genes", "Genes", [key, chart.buttons], ...chart.content), show };
}

