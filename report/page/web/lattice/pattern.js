// The panel of a pattern task: the target, with the sites that the tissue has wrong in this step.

/** The type that a symbol of a pattern asks for, as it is spelled. @param {string} symbol */
function spellingOfSymbol(symbol) {
  return { c: "cpt", ".": "no neuron", "?": "anything" }[symbol] ?? `acpt${symbol}`;
}

/** Each site, with what it should have and what it has. @param {Frame} frame */
function compareWithPattern(frame) {
  const codes = unpack(frame.occupants);
  return blocksIn(WHOLE_TISSUE, about.cellStride).map((site) => {
    const type = occupantOf(codes[site.index])?.type;
    const wanted = spellingOfSymbol(about.pattern?.[site.y * about.width + site.x] ?? "?");
    const found = type !== undefined && isNeuron(type) ? about.substrates[type].spelling : "no neuron";
    return { ...site, wanted, found, isScored: wanted !== "anything", isWrong: wanted !== "anything" && wanted !== found };
  });
}

/** @param {Frame} frame @param {number} width */
function drawPattern(frame, width) {
  const { scale, left, top, height } = new Camera().lensFor(width);
  const sites = compareWithPattern(frame);
  const kinds = [...groupBy(sites, ({ wanted }) => wanted)].map(([label, alike]) => {
    return { label, alike, colour: { "no neuron": GROUND, anything: PAPER }[label] ?? colourOfSpelling(label) };
  });
  const map = svg(
    "g",
    { transform: `scale(${scale}) translate(${-left} ${-top})` },
    ...kinds.map(({ alike, colour }) => stamp(alike, hexagon(about.cellStride), { fill: colour, stroke: RULE, "stroke-width": 0.07 })),
    stamp(sites.filter(({ isWrong }) => isWrong), "m-.35-.35l.7.7m0-.7l-.7.7", { class: "wrong", stroke: INK, "stroke-width": 0.14 }),
  );
  return stacked({ height, nodes: [map] }, drawLegend([...kinds, { label: "✕ wrong in the tissue", colour: PAPER }], width));
}

/** @param {Controls} controls @returns {Panel} */
function patternPanel({ view }) {
  const readout = html("p", { class: "readout" });
  const { picture, buttons, redraw } = figure({
    name: () => `target step ${view.frame.step}`,
    title: () => `the target, and the tissue ${momentOf(view.frame)}. ${readout.textContent}`,
    draw: (width) => drawPattern(view.frame, width),
    table: () => [["x", "y", "wanted", "found"], ...compareWithPattern(view.frame).map(({ x, y, wanted, found }) => [x, y, wanted, found])],
  });
  function show() {
    redraw();
    const scored = compareWithPattern(view.frame).filter(({ isScored }) => isScored);
    const right = scored.filter(({ isWrong }) => !isWrong).length;
    readout.textContent = `${numeral(right)} of ${counted(scored.length, about.cellStride > 1 ? "sampled site" : "site")} are right.`;
  }
  return { element: card("task", "Target", [buttons], picture, readout), show };
}

