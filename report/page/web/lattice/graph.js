// The network as a graph: of all its cells, of those that matter to the outputs, or of their types.

/**
 * @typedef {{id: number, type: number, activation: number, label: string}} Vertex
 * @typedef {object} Edge
 * @property {number} from
 * @property {number} to
 * @property {string} label
 * @property {number} weight Between types, the number of synapses.
 * @property {number} [gain] Absent where the target's genes give it no fixed one.
 * @property {boolean} isHeard Whether the signal can change anything in the target.
 * @typedef {{vertices: Vertex[], edges: Edge[], isOfCells: boolean}} Graph
 */

/** @param {number} type */
function responseOf(type) {
  return about.responses[about.substrates[type].spelling];
}

/** What a target's genes make of a source's signal, which they may read as a transmitter and by a receptor. @param {Cell} source @param {Cell} target */
function receptionOf(source, target) {
  const response = responseOf(target.type);
  if (!response) return { isHeard: true };
  const signals = [about.substrates[source.sends].spelling, `@${about.substrates[source.type].spelling}`];
  const gains = signals.map((signal) => response.gains[signal]).filter((gain) => gain !== undefined);
  if (gains.includes(null)) return { isHeard: true };
  return { isHeard: gains.length > 0, gain: gains.reduce((/** @type {number} */ sum, gain) => sum + (gain ?? 0), 0) };
}

/** Whether a frame has all its cells and synapses. @param {Frame} frame */
function isWhole(frame) {
  return !frame.isSample && frame.links.length === frame.synapses;
}

/** @param {Frame} frame It must be whole. @returns {Graph} */
function graphOfCells(frame) {
  const cells = new Map(frame.cells.map((cell) => [cell.id, cell]));
  const byType = groupBy(frame.cells, ({ type }) => type);
  const vertices = frame.cells.map((cell) => {
    const { id, type, activation } = cell;
    return { id, type, activation, label: isNeuron(type) || byType.get(type)?.length !== 1 ? nameOfCell(cell) : about.substrates[type].name };
  });
  const edges = frame.links.map(([from, to, weight]) => {
    const { isHeard, gain } = receptionOf(/** @type {Cell} */ (cells.get(from)), /** @type {Cell} */ (cells.get(to)));
    const factors = [gain ? `${gain > 0 ? "+" : "−"}${numeral(Math.abs(gain))}` : "", weight === 1 ? "" : `× ${numeral(weight)}`];
    return { from, to, weight, gain, isHeard, label: factors.join(" ").trim() };
  });
  return { vertices, edges, isOfCells: true };
}

/** Leaves what can affect an actuator: by synapses that are heard, or by an external protein that is read. @param {Graph} graph @returns {Graph} */
function pruned({ vertices, edges }) {
  const heard = edges.filter(({ isHeard }) => isHeard);
  const inputs = groupBy(heard, ({ to }) => to);
  const byId = new Map(vertices.map((vertex) => [vertex.id, vertex]));
  const kept = new Set(vertices.filter(({ type }) => about.substrates[type].role === "actuator"));
  // The loop also visits what it adds.
  for (const { id, type } of kept) {
    for (const { from } of inputs.get(id) ?? []) kept.add(/** @type {Vertex} */ (byId.get(from)));
    const read = responseOf(type)?.gains ?? {};
    for (const maker of vertices) if (responseOf(maker.type)?.makes.some((protein) => protein in read)) kept.add(maker);
  }
  const ids = new Set([...kept].map(({ id }) => id));
  return { vertices: vertices.filter(({ id }) => ids.has(id)), edges: heard.filter(({ to }) => ids.has(to)), isOfCells: true };
}

/** @param {Frame} frame @returns {Graph} */
function graphOfTypes(frame) {
  const types = new Set([...frame.cells.map((cell) => cell.type), ...frame.wiring.flatMap(([from, to]) => [from, to])]);
  return {
    vertices: [...types].sort((a, b) => a - b).map((type) => ({ id: type, type, activation: 0, label: about.substrates[type].name })),
    edges: frame.wiring.map(([from, to, weight]) => ({ from, to, weight, isHeard: true, label: numeral(weight) })),
    isOfCells: false,
  };
}

/** Sensors, each neuron after those that feed it as far as loops allow, actuators, and the neurons with no synapse. @param {Graph} graph */
function layersOf({ vertices, edges }) {
  const wired = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const inputs = groupBy(edges, ({ to }) => to);
  const groups = groupBy(vertices, ({ id, type }) => (isNeuron(type) && !wired.has(id) ? "unwired" : about.substrates[type].role));
  const layers = [groups.get("sensor") ?? []];
  for (let left = groups.get("neuron") ?? []; left.length > 0; ) {
    const unplaced = new Set(left.map(({ id }) => id));
    const waits = left.map(({ id }) => (inputs.get(id) ?? []).filter(({ from }) => from !== id && unplaced.has(from)).length);
    const fewest = Math.min(...waits);
    layers.push(left.filter((_, index) => waits[index] === fewest));
    left = left.filter((_, index) => waits[index] > fewest);
  }
  return [...layers, groups.get("actuator") ?? [], groups.get("unwired") ?? []].filter((layer) => layer.length > 0);
}

/** @param {Graph} graph */
function toDot({ vertices, edges, isOfCells }) {
  const nodes = vertices.map(({ id, type, label }) => `  ${id} [label=${JSON.stringify(label)}, shape=${isNeuron(type) ? "ellipse" : "box"}];\n`);
  const arrows = edges.map(({ from, to, label }) => `  ${from} -> ${to}${label && ` [label="${label}"]`};\n`);
  const note = isOfCells ? "" : "// These are the types of the cells. A label counts synapses.\n";
  return `${note}digraph network {\n${nodes.join("")}${arrows.join("")}}\n`;
}

/** @param {Graph} graph @returns {Table} */
function tableOfGraph({ vertices, edges, isOfCells }) {
  const labels = new Map(vertices.map(({ id, label }) => [id, label]));
  const rows = edges.map(({ from, to, weight, gain }) => [labels.get(from) ?? "", labels.get(to) ?? "", weight, ...(isOfCells ? [gain ?? null] : [])]);
  return [["from", "to", ...(isOfCells ? ["weight", "gain"] : ["synapses"])], ...rows];
}

