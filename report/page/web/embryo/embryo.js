// The page of an embryo: its growth in a box that can be turned, its network, and how that learns.

/**
 * @typedef {{id: number, type: string, at: number[], head: number[], eta: number, rng: number}} EmbryoCell
 * @typedef {{sources: number[], targets: number[], links: string[]}} Links Cells' ids, and a row of 0 and 1 for each source.
 * @typedef {{title: string, summary: string, genes: (Gene & {track: Track})[], network: Links, curves: number[][], search?: Search}} Embryo
 */

/** @type {{about: Embryo, stages: EmbryoCell[][]}} */
const { about: embryo, stages } = readData();
const GROWN = new Map(stages[stages.length - 1].map((cell) => [cell.id, cell]));

/** @param {string} type */
function embryoColour(type) {
  if (type === "spt0") return "#8a94a3";
  const index = Number(type.replace(/\D/g, ""));
  if (type.startsWith("apt")) return [BLUE, ORANGE, INK, RED][index];
  return type === "cpt" ? INK : [GREEN, PINK, SKY, RED][index % 4];
}

/** @param {EmbryoCell[]} cells @param {number} turn @param {number} tilt @param {number} selected */
function drawBox(cells, turn, tilt, selected) {
  const project = (/** @type {number[]} */ [x, y, z]) => {
    const across = (x - 8) * Math.cos(turn) - (y - 8) * Math.sin(turn);
    const away = (x - 8) * Math.sin(turn) + (y - 8) * Math.cos(turn);
    const depth = away * Math.cos(tilt) - (z - 8) * Math.sin(tilt);
    const scale = 60 / (60 + depth);
    return { x: across * scale, y: -((z - 8) * Math.cos(tilt) + away * Math.sin(tilt)) * scale, depth, scale };
  };
  /** @param {number[]} from @param {number[]} to @param {Attributes} style */
  const line = (from, to, style) => {
    const [a, b] = [project(from), project(to)];
    return svg("line", { x1: a.x, y1: a.y, x2: b.x, y2: b.y, "stroke-width": 0.05, ...style });
  };
  const corner = (/** @type {number} */ bits) => [1, 2, 4].map((bit) => (bits & bit ? 16 : 0));
  const edges = [0, 1, 2, 3, 4, 5, 6].flatMap((bits) =>
    [1, 2, 4].filter((bit) => !(bits & bit)).map((bit) => line(corner(bits), corner(bits | bit), { stroke: "#c4ccd6" })),
  );
  const axons = cells.map(({ id, at, head, type }) =>
    line(at, head, { stroke: embryoColour(type), opacity: id === selected ? 1 : 0.45, "stroke-width": id === selected ? 0.16 : 0.05 }),
  );
  const bodies = cells
    .map((cell) => ({ cell, ...project(cell.at) }))
    .sort((a, b) => b.depth - a.depth)
    .map(({ cell, x, y, scale }) => {
      const outline = { stroke: cell.id === selected ? INK : "white", "stroke-width": cell.id === selected ? 0.18 : 0.06 };
      const body = { cx: x, cy: y, r: scale / 2, fill: embryoColour(cell.type), "data-cell": cell.id };
      return svg("circle", { ...body, ...outline }, svg("title", {}, `${cell.type} #${cell.id}`));
    });
  return [...edges, ...axons, ...bodies];
}

/** @param {EmbryoCell | undefined} cell */
function describeEmbryoCell(cell) {
  if (!cell) return "Drag to turn the box, and click on a cell. A line leads to the head of a cell's axon.";
  return `Cell ${cell.id}: ${cell.type} at (${cell.at.join(", ")}), head at (${cell.head.join(", ")}), eta ${cell.eta}, rng ${cell.rng}.`;
}

function growthPanel() {
  const picture = svg("svg", { viewBox: "-15 -14.5 30 29" });
  const caption = html("p", { id: "chosen", class: "small" });
  let [turn, tilt, selected, stage] = [0.45, 0.3, -1, 0];
  const show = (next = stage) => {
    picture.replaceChildren(...drawBox(stages[(stage = next)], turn, tilt, selected));
    caption.textContent = describeEmbryoCell(stages[stage].find(({ id }) => id === selected));
  };
  picture.onpointerdown = (event) => {
    const id = event.target instanceof SVGElement ? event.target.dataset.cell : undefined;
    if (id !== undefined) selected = Number(id);
    picture.setPointerCapture(event.pointerId);
    show();
  };
  picture.onpointermove = (event) => {
    if (!picture.hasPointerCapture(event.pointerId)) return;
    turn += event.movementX / 120;
    tilt = Math.max(-1.5, Math.min(1.5, tilt + event.movementY / 120));
    show();
  };
  const types = [...new Set(stages.flat().map(({ type }) => type))];
  const legend = html("div", { class: "legend" }, ...types.map((type) => legendEntry(type, embryoColour(type))));
  const save = exportButton("Save SVG", "embryo.svg", () => new XMLSerializer().serializeToString(picture));
  return { element: card("growth", "Growth", [save], picture, legend, caption), show };
}

function connectivityCard() {
  const { sources, targets, links } = embryo.network;
  const colourAt = (/** @type {number} */ id) => embryoColour(GROWN.get(id)?.type ?? "");
  const squares = links.flatMap((row, y) => [...row].map((link, x) => (link === "1" ? `M${x} ${y}h.85v.85h-.85z` : "")));
  const picture = svg(
    "svg",
    { viewBox: `-2.5 -2.5 ${targets.length + 3} ${sources.length + 3}` },
    svg("rect", { width: targets.length, height: sources.length, fill: "#f1f4f7" }),
    svg("path", { d: squares.join(""), fill: "#4a5565" }),
    ...sources.map((id, y) => svg("rect", { x: -2.3, y, width: 1.8, height: 1.02, fill: colourAt(id) })),
    ...targets.map((id, x) => svg("rect", { x, y: -2.3, width: 1.02, height: 1.8, fill: colourAt(id) })),
  );
  const save = exportButton("Save DOT", "network.dot", () => {
    const nodes = [...GROWN.values()].map(({ id, type }) => `  ${id} [label="${type} #${id}"];\n`);
    const arrows = links.flatMap((row, y) => [...row].map((link, x) => (link === "1" ? `  ${sources[y]} -> ${targets[x]};\n` : "")));
    return `digraph network {\n${nodes.join("")}${arrows.join("")}}\n`;
  });
  const key = "A square is a synapse of the grown network, from the cell of its row to that of its column.";
  return card("connectivity", "Connectivity", [save], picture, html("p", { class: "small" }, key));
}

function learningCard() {
  const lines = embryo.curves.map((curve, array) => ({
    label: `apt${array}`,
    colour: embryoColour(`apt${array}`),
    points: curve.map((share, epoch) => [epoch, share]),
  }));
  const key = html("p", { class: "small" }, "The share of the patterns that each array of outputs gets right.");
  return card("learning", "Learning", [], ...lineChart(lines, "epochs", 330), key);
}

function startEmbryo() {
  const growth = growthPanel();
  const rows = embryo.genes.map((gene) => geneRow(gene, gene.track));
  const { element, moment, show } = playerBar(stages.length, (stage) => {
    const hidden = stages[stage].filter(({ type }) => type.endsWith("cpt") || type.startsWith("acpt")).length;
    moment.textContent = `After ${counted(stage, "step")}: ${counted(hidden, "hidden cell")}`;
    growth.show(stage);
  });
  const key = html("span", { class: "small" }, "A bar is the steps of growth. Darker is a higher value.");
  document.body.append(
    ...heading(embryo),
    element,
    html("div", { class: "columns" }, growth.element, connectivityCard(), learningCard()),
    card("genes", "Genes", [key], html("div", { class: "tracks" }, ...rows)),
  );
  show();
}

startEmbryo();
