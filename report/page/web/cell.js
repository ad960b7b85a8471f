// All that is known of the selected cell in one frame.

/** @param {string} heading @param {[name: string, value: number, hint?: string][]} rows @param {number} full */
function valueTable(heading, rows, full = 1) {
  if (rows.length === 0) return [];
  const lines = rows.map(([name, value, hint = ""]) =>
    html(
      "tr",
      { title: hint, class: value === 0 ? "faint" : "" },
      html("td", {}, name),
      html("td", {}, String(value)),
      html("td", {}, html("div", { class: "meter", style: `width:${(100 * value) / full}%` })),
    ),
  );
  return [html("h3", {}, heading), html("table", { class: "values" }, ...lines)];
}

/** @param {Cell} cell */
function originOf({ birth, type }) {
  if (!birth) return about.substrates[type].role === "neuron" ? "It was there from the start." : "It is part of the world.";
  const gene = about.genes[birth.gene]?.name ?? `gene number ${birth.gene + 1}`;
  return `Born of cell ${birth.mother} in step ${birth.step}, by ${gene}.`;
}

/** @param {Cell} cell @param {Frame} frame */
function describeCell(cell, frame) {
  const inputs = frame.links.filter(([, to]) => to === cell.id);
  const heaviest = Math.max(1, ...inputs.map(([, , weight]) => weight));
  const isNeuron = about.substrates[cell.type].role === "neuron";
  const sends = isNeuron ? `, sent as ${fullNameOf(cell.sends)}` : "";
  const weights = frame.links.length < frame.synapses ? "Weights (a sample)" : "Weights";
  return [
    html("p", {}, html("b", {}, `Cell ${cell.id}: ${fullNameOf(cell.type)}`), ` at (${cell.x}, ${cell.y})`),
    html("p", { class: "small" }, `${originOf(cell)} Activation ${cell.activation}${sends}.`),
    ...valueTable("Genes", (cell.genes ?? []).map((value, gene) => [about.genes[gene].name, value, about.genes[gene].formula])),
    ...valueTable(weights, inputs.map(([from, , weight, type]) => [`from ${about.substrates[type].name} #${from}`, weight]), heaviest),
    ...valueTable("Levels that its genes read", (cell.levels ?? []).map((value, index) => [fullNameOf(index), value])),
  ];
}

/** @returns {Panel} */
function cellPanel() {
  const content = html("div", { class: "scrolls" });
  /** @param {View} view */
  function show({ frame, selected }) {
    const cell = frame.cells.find(({ id }) => id === selected);
    const absence = `Cell ${selected} is ${isSampled(frame) ? "not in this step's sample" : "not alive in this step"}.`;
    content.replaceChildren(...(cell ? describeCell(cell, frame) : [html("p", { class: "faint" }, absence)]));
  }
  return { element: card("cell", "Cell", [html("span", { class: "small" }, "click on one")], content), show };
}
