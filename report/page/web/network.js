// The network as a graph: of its cells where they are few, and otherwise of their types.

/**
 * @typedef {{id: number, type: number, activation: number, label: string}} Vertex
 * @typedef {{vertices: Vertex[], edges: {from: number, to: number, label: string}[], isOfCells: boolean}} Graph
 */

/** @param {Frame} frame @param {number} mostCells @returns {Graph} */
function graphOf(frame, mostCells) {
  const wired = new Set(frame.links.flatMap(([from, to]) => [from, to]));
  const isShown = (/** @type {Cell} */ cell) =>
    frame.cells.length <= mostCells || wired.has(cell.id) || about.substrates[cell.type].role !== "neuron";
  const cells = frame.cells.filter(isShown);
  const ids = new Set(cells.map((cell) => cell.id));
  if (cells.length > 0 && cells.length <= mostCells && !isSampled(frame) && frame.links.length === frame.synapses && [...wired].every((id) => ids.has(id))) {
    const vertices = cells.map(({ id, type, activation }) => {
      const { name, role } = about.substrates[type];
      return { id, type, activation, label: role === "neuron" ? `${name} #${id}` : name };
    });
    const edges = frame.links.map(([from, to, weight]) => ({ from, to, label: weight === 1 ? "" : `${weight}` }));
    return { vertices, edges, isOfCells: true };
  }
  const types = new Set([...frame.cells.map((cell) => cell.type), ...frame.wiring.flatMap(([from, to]) => [from, to])]);
  return {
    vertices: [...types].map((type) => ({ id: type, type, activation: 0, label: about.substrates[type].name })),
    edges: frame.wiring.map(([from, to, synapses]) => ({ from, to, label: synapses.toLocaleString("en") })),
    isOfCells: false,
  };
}

/** Sensors, then each neuron after those that feed it as far as loops allow, and then actuators. @param {Graph} graph */
function layersOf({ vertices, edges }) {
  const having = (/** @type {string} */ role) => vertices.filter(({ type }) => about.substrates[type].role === role);
  const layers = [having("sensor")];
  for (let left = having("neuron"); left.length > 0; ) {
    const unplaced = new Set(left.map(({ id }) => id));
    const waits = left.map(({ id }) => edges.filter(({ from, to }) => to === id && from !== id && unplaced.has(from)).length);
    const fewest = Math.min(...waits);
    layers.push(left.filter((_, index) => waits[index] === fewest));
    left = left.filter((_, index) => waits[index] > fewest);
  }
  return [...layers, having("actuator")].filter((layer) => layer.length > 0);
}

/** @param {Graph} graph */
function toDot({ vertices, edges, isOfCells }) {
  const nodes = vertices.map(({ id, type, label }) => {
    const shape = about.substrates[type].role === "neuron" ? "ellipse" : "box";
    return `  ${id} [label=${JSON.stringify(label)}, shape=${shape}, color="${colourOf(type)}"];\n`;
  });
  const arrows = edges.map(({ from, to, label }) => `  ${from} -> ${to}${label && ` [label="${label}"]`};\n`);
  const note = isOfCells ? "" : "// The cells are many, so these are their types. A label counts synapses.\n";
  return `${note}digraph network {\n  rankdir=LR;\n${nodes.join("")}${arrows.join("")}}\n`;
}

/** @param {Vertex} vertex @param {number[]} place @param {boolean} isSelected */
function drawVertex({ type, activation, label }, [x, y], isSelected) {
  const radius = about.substrates[type].role === "neuron" ? 15 : 3;
  const box = { x: x - 15, y: y - 15, width: 30, height: 30, rx: radius };
  const text = { x, "text-anchor": "middle", "font-size": 13 };
  return svg(
    "g",
    {},
    svg("rect", { ...box, fill: "white", stroke: isSelected ? INK : colourOf(type), "stroke-width": isSelected ? 4 : 3 }),
    svg("rect", { ...box, fill: colourOf(type), opacity: 0.12 + 0.88 * activation }),
    svg("text", { ...text, y: y + 5, "font-weight": 600, fill: activation > 0.6 ? "white" : INK }, glyphOf(type)),
    svg("text", { ...text, y: y + 32, fill: INK, stroke: "white", "stroke-width": 4, "paint-order": "stroke" }, label),
  );
}

/** @param {Graph["edges"][number]} edge @param {number[]} from @param {number[]} to */
function drawEdge({ label }, from, to) {
  const [x, y] = from;
  const loop = { d: `M${x - 8} ${y - 15}c-22-38 38-38 16 0`, middle: [x, y - 48] };
  const { d, middle } = from === to ? loop : arc(from, to, 19, from[0] === to[0] ? 0.45 : 0.1);
  const halo = { stroke: "white", "stroke-width": 4, "paint-order": "stroke" };
  return [
    svg("path", { d, fill: "none", stroke: "#5d6878", "stroke-width": 1.5, "marker-end": "url(#edge)" }),
    svg("text", { x: middle[0], y: middle[1] + 4, "text-anchor": "middle", "font-size": 12, fill: BLUE, ...halo }, label),
  ];
}

/** @param {Controls} controls @returns {Panel} */
function networkPanel(controls) {
  const MOST_CELLS_DRAWN = 24;
  const picture = svg("svg");
  const caption = html("p", { class: "small" });
  /** @type {Frame} */
  let current;

  /** @param {View} view */
  function show({ frame, selected }) {
    const graph = graphOf((current = frame), MOST_CELLS_DRAWN);
    const layers = layersOf(graph);
    const width = Math.max(440, 80 * layers.length);
    const height = Math.max(420, ...layers.map((layer) => 62 * layer.length + 60));
    /** @type {Map<number, number[]>} */
    const places = new Map();
    layers.forEach((layer, column) => {
      // Lone neurons zigzag, so that an edge that skips one does not run through it.
      const isLone = layer.length === 1 && layers.length > 3 && about.substrates[layer[0].type].role === "neuron";
      const top = 20 + (isLone ? [100, -130, -30][column % 3] : 0);
      const x = (width * (column + 0.5)) / layers.length;
      layer.forEach(({ id }, row) => places.set(id, [x, top + ((height - 40) * (row + 0.5)) / layer.length]));
    });
    const placeOf = (/** @type {number} */ id) => places.get(id) ?? [];
    picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
    picture.replaceChildren(arrowhead("edge", "#5d6878"));
    for (const edge of graph.edges) picture.append(...drawEdge(edge, placeOf(edge.from), placeOf(edge.to)));
    for (const vertex of graph.vertices) {
      const drawn = picture.appendChild(drawVertex(vertex, placeOf(vertex.id), graph.isOfCells && vertex.id === selected));
      if (!graph.isOfCells) continue;
      drawn.dataset.cell = String(vertex.id);
      drawn.onclick = () => controls.select(vertex.id);
    }
    caption.textContent = graph.isOfCells
      ? "A number is a weight other than 1."
      : "The cells are many, so these are their types. A number counts synapses.";
  }

  const save = exportButton("Save DOT", "network.dot", () => toDot(graphOf(current, Infinity)));
  return { element: card("network", "Network", [save], picture, caption), show };
}
