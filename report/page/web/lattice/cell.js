// All that is known of the chosen cell in one frame.

/** @typedef {{key: string, name: string, value: number, hint?: string}} Quantity `key` is the same in every frame. */

/** @param {Cell} cell @param {Frame} frame @returns {Record<"genes" | "weights" | "levels", Quantity[]>} */
function quantitiesOf(cell, frame) {
  return {
    genes: (cell.genes ?? []).map((value, gene) => ({ key: `gene ${gene}`, name: about.genes[gene].name, value, hint: about.genes[gene].formula })),
    weights: frame.links.filter(([, to]) => to === cell.id).map(([id, , value, type]) => ({ key: `weight ${id}`, name: `from ${nameOfCell({ id, type })}`, value })),
    levels: (cell.levels ?? []).map((value, substrate) => ({ key: `level ${substrate}`, name: fullNameOf(substrate), value })),
  };
}

/** @param {string} heading @param {Quantity[]} quantities */
function valueTable(heading, quantities) {
  if (quantities.length === 0) return [];
  const full = Math.max(1, ...quantities.map(({ value }) => value));
  const rows = quantities.map(({ name, value, hint = "" }) =>
    html(
      "tr",
      { title: hint, class: value === 0 ? "faint" : "" },
      html("td", {}, name),
      html("td", {}, numeral(value)),
      html("td", {}, html("div", { class: "meter", style: `width:${(100 * value) / full}%` })),
    ),
  );
  return [html("h3", {}, heading), html("table", { class: "values" }, ...rows)];
}

/** @param {Cell} cell */
function originOf({ birth, type }) {
  if (!isNeuron(type)) return "It is part of the world.";
  if (!birth) return series.firstStep > 0 ? `It was there when the life was loaded, at step ${numeral(series.firstStep)}.` : "It was there from the start.";
  const gene = about.genes[birth.gene]?.name ?? `gene number ${birth.gene + 1}`;
  return `Born of cell ${birth.mother} in step ${birth.step}, by ${gene}.`;
}

/** @param {Cell} cell @param {Frame} frame */
function describeCell(cell, frame) {
  const { genes, weights, levels } = quantitiesOf(cell, frame);
  const sends = isNeuron(cell.type) ? `, sent as ${fullNameOf(cell.sends)}` : "";
  return [
    html("p", {}, html("b", {}, `Cell ${cell.id}: ${fullNameOf(cell.type)}`), ` at (${cell.x}, ${cell.y})`),
    caption(`${originOf(cell)} Activation ${numeral(cell.activation)}${sends}.`),
    ...valueTable(frame.links.length < frame.synapses ? "Weights (a sample)" : "Weights", weights),
    ...valueTable("Genes", genes),
    ...valueTable("Levels that its genes read", levels),
  ];
}

/** Why a frame has no details of the chosen cell. @param {View} view */
function describeAbsence({ frame, chosen }) {
  if (typeof chosen !== "number")
    return `The cell at (${chosen.x}, ${chosen.y}) is of type ${fullNameOf(chosen.type)}. It has no details, since a page keeps them for only a sample of so many cells.`;
  const injury = about.injuries.find(({ step, cells }) => step <= frame.step && cells.some(({ id }) => id === chosen));
  if (injury) return `Cell ${chosen} was removed by the injury in step ${numeral(injury.step)}.`;
  return `Cell ${chosen} is ${frame.isSample ? "not in this step's sample" : "not alive in this step"}.`;
}

/** @param {Controls} controls @returns {Panel} */
function cellPanel({ view, choose }) {
  const content = html("div", { class: "scrolls" });
  const cells = menu("cells", "The chosen cell", [], () => choose(Number(cells.value)));
  function show() {
    const cell = chosenCell(view);
    setChoices(cells, view.frame.cells.map((each) => [each.id, nameOfCell(each)]));
    if (cells.value !== String(cell?.id)) cells.value = String(cell?.id);
    content.replaceChildren(...(cell ? describeCell(cell, view.frame) : [html("p", { class: "faint" }, describeAbsence(view))]));
  }
  return { element: card("cell", "Cell", [cells], content), show };
}

