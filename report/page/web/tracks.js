// Whatever is drawn against time: the signals, and the raster of genes.

/** How far along the time axis a step starts, from 0 to 1. @param {number} step */
function timeShare(step) {
  return (step - series.firstStep) / Math.max(1, series.steps);
}

/** @param {{step: number, name: string, isInjury?: boolean}[]} marks */
function timeAxis(marks) {
  const labels = marks
    .filter(({ step, name }) => name !== "" && timeShare(step) >= 0 && timeShare(step) < 1)
    .map(({ step, name, isInjury }) => html("span", { class: isInjury ? "injury" : "", style: `left:${100 * timeShare(step)}%` }, name));
  return labels.length === 0 ? [] : [html("div", { class: "track" }, html("div"), html("div", { class: "axis" }, ...labels))];
}

/**
 * Rows over one time axis, with a cursor. A click on a row's chart goes to that step.
 * @param {HTMLElement[]} rows @param {string} style @param {Controls} controls
 */
function trackGroup(rows, style, controls) {
  const steps = ticks(series.firstStep, series.firstStep + 0.93 * series.steps, 8).map((step) => ({ step, name: step.toLocaleString("en") }));
  const above = [false, true].flatMap((kind) => timeAxis(about.events.filter(({ isInjury }) => isInjury === kind)));
  const cursor = html("div", { class: "cursor" });
  const element = html("div", { class: `tracks ${style}` }, ...above, ...rows, ...timeAxis(steps), cursor);
  element.onclick = (event) => {
    const chart = event.target instanceof Element ? event.target.closest("svg, canvas") : null;
    if (!chart) return;
    const { left, width } = chart.getBoundingClientRect();
    controls.seek(series.firstStep + ((event.clientX - left) / width) * series.steps - 0.5);
  };
  /** @param {number} step */
  const moveCursor = (step) => {
    cursor.style.left = `calc(var(--labels) + (100% - var(--labels)) * ${Math.max(0, timeShare(step + 0.5))})`;
  };
  return { element, moveCursor };
}

/** @param {string} label @param {Track} track @param {string} colour @param {Track} [expected] */
function signalRow(label, track, colour, expected = []) {
  const top = Math.max(1, ...track.map((value) => value ?? 0));
  const bars = track.map((value, bin) => (value ? `M${bin} 1v${-value / top}h1V1z` : "")).join("");
  const marks = expected.map((value, bin) => (value === null ? "" : `M${bin} ${1 - value}h1`)).join("");
  const chart = svg(
    "svg",
    { viewBox: `0 -0.08 ${Math.max(1, series.steps) / series.stepsInBin} 1.16`, preserveAspectRatio: "none" },
    svg("path", { d: bars, fill: colour, "shape-rendering": "crispEdges" }),
    svg("path", { d: marks, stroke: INK, "stroke-width": 3, "vector-effect": "non-scaling-stroke" }),
  );
  const scale = top > 1 ? [html("div", { class: "small" }, `up to ${Math.round(top).toLocaleString("en")}`)] : [];
  return html("div", { class: "track" }, html("div", {}, label, ...scale), chart);
}

/** @param {Controls} controls @returns {Panel} */
function signalsPanel(controls) {
  const named = (/** @type {string} */ spelling) => about.substrates.find((each) => each.spelling === spelling)?.name ?? "";
  const [reward, neurons, synapses] = series.counts;
  const rows = [
    ...series.inputs.map((track, index) => signalRow(named(`spt${index}`), track, SKY)),
    ...series.outputs.map((track, index) => signalRow(named(`apt${index}`), track, ORANGE, series.expected[index])),
    ...(reward.some((value) => value !== null) ? [signalRow("reward", reward, GREEN)] : []),
    signalRow("neurons", neurons, "#b9c2cd"),
    signalRow("synapses", synapses, "#b9c2cd"),
  ];
  const { element, moveCursor } = trackGroup(rows, "narrow", controls);
  const binned = series.stepsInBin > 1 ? ` Each bar is the mean of ${counted(series.stepsInBin, "step")}.` : "";
  const key = html("span", { class: "small" }, `Black marks are the expected outputs.${binned}`);
  return { element: card("signals", "Signals", [key], element), show: ({ frame }) => moveCursor(frame.step) };
}

/** @param {Controls} controls @returns {Panel} */
function genesPanel(controls) {
  const rows = about.genes.map((gene, index) => geneRow(gene, series.genes[index]));
  const { element, moveCursor } = trackGroup(rows, "", controls);
  /** @param {View} view */
  function show({ frame, selected }) {
    moveCursor(frame.step);
    const values = frame.cells.find(({ id }) => id === selected)?.genes ?? [];
    rows.forEach((row, gene) => row.classList.toggle("firing", values[gene] > 0));
  }
  const key = "Darker is a higher value, in the neuron where it is highest. Genes that fire in the selected cell are marked.";
  return { element: card("genes", "Genes", [html("span", { class: "small" }, key)], element), show };
}
