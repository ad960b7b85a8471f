// An embryo's grown network: its synapses, its modularity, and how it learns.

function describeModularity() {
  const [first, other, several] = embryo.modularity.map((share) => `${Math.round(100 * share)}%`);
  if (embryo.modularity.every((share) => share === 0)) return "No hidden cell carries an input to an output.";
  const [{ name }, ...rest] = embryo.arrays;
  if (rest.length === 0) return "";
  const verdict = embryo.modularity[2] < 0.5 ? "mostly modular" : "mostly not modular";
  const [second, many] = rest.length === 1 ? [`"${rest[0].name}"`, "both"] : ["one other array", "several"];
  const shares = `${first} feed only "${name}" (pHid1), ${other} only ${second} (pHid2), and ${several} ${many} (pHid12)`;
  return `The network is ${verdict}. Of the hidden cells that carry an input to an output, ${shares}.`;
}

/** A square for each synapse. Hidden cells are in order of their role, so that modules show as blocks. @param {number} width @returns {Drawing} */
function drawConnectivity(width) {
  const rankOf = (/** @type {number} */ id) => {
    const { label, shape } = roleOfId(id);
    return label === "input" ? "0" : `${shape ? 2 : 1}${label}`;
  };
  const [rows, columns] = [embryo.network.sources, embryo.network.targets].map((ids) => ids.toSorted((a, b) => rankOf(a).localeCompare(rankOf(b))));
  const columnOf = new Map(columns.map((id, x) => [id, x]));
  const margin = 12;
  const unit = Math.min((width - margin) / columns.length, 330 / rows.length);
  const squares = rows.flatMap((id, y) => (TARGETS.get(id) ?? []).map((target) => `M${columnOf.get(target)} ${y}h.85v.85h-.85z`));
  const band = { offset: -margin / unit, width: (margin - 3) / unit };
  const matrix = svg(
    "g",
    { transform: `translate(${margin} ${margin}) scale(${unit})` },
    svg("rect", { width: columns.length, height: rows.length, fill: GROUND }),
    svg("path", { d: squares.join(""), fill: FAINT }),
    ...rows.map((id, y) => svg("rect", { x: band.offset, y, width: band.width, height: 1.05, fill: roleOfId(id).colour })),
    ...columns.map((id, x) => svg("rect", { x, y: band.offset, width: 1.05, height: band.width, fill: roleOfId(id).colour })),
  );
  return stacked({ height: margin + unit * rows.length, nodes: [matrix] }, drawRoleLegend(width));
}

function connectivityCard() {
  const key = "A square is a synapse of the grown network, from the cell of its row to that of its column.";
  const synapses = () => [...TARGETS].flatMap(([from, targets]) => targets.map((to) => [from, to]));
  const name = () => "connectivity";
  const dot = saveButton("DOT", name, () => {
    const nodes = [...GROWN.values()].map(({ id, type }) => `  ${id} [label="${type} #${id}"];\n`);
    return `digraph network {\n${nodes.join("")}${synapses().map(([from, to]) => `  ${from} -> ${to};\n`).join("")}}\n`;
  });
  const { picture, buttons } = figure({ name, title: () => key, draw: drawConnectivity, table: () => [["from", "to"], ...synapses()] }, dot);
  return card("connectivity", "Connectivity", [buttons], picture, caption(key));
}

function learningCard() {
  const lines = embryo.arrays.map(({ name, curve }, array) => ({ label: name, colour: ARRAY_COLOURS[array], points: curve.map((share, epoch) => [epoch, 100 * share]) }));
  const chart = lineChart(() => "learning", () => ({ x: "epoch", y: "% of the patterns that are right", lines, range: [0, 100] }));
  const results = embryo.arrays.map(({ name, curve }) => {
    const [first, lasting] = [curve.indexOf(1), curve.findLastIndex((share) => share < 1) + 1];
    if (first < 0) return html("p", {}, `"${name}" was not learned in ${counted(curve.length - 1, "epoch")}.`);
    const later = lasting === curve.length ? ", but not kept" : `, and for good in epoch ${lasting}`;
    return html("p", {}, `"${name}" was learned in epoch ${first}${lasting === first ? "" : later}.`);
  });
  return card("learning", "Learning", [chart.buttons], ...chart.content, ...results);
}

