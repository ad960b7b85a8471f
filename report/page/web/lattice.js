// The data of a lattice organism's page, and what its panels share.

/** @type {{about: About, series: Series, frames: Frame[]}} */
const data = readData();
const { about, series } = data;

const NEURON_COLOURS = [BLUE, ORANGE, GREEN, PINK, SKY, RED, "#b8a800"];

/** @param {string} id @param {string} colour */
function arrowhead(id, colour) {
  const attributes = { id, viewBox: "0 0 10 10", refX: 8, refY: 5, markerWidth: 5, markerHeight: 5, orient: "auto" };
  return svg("marker", attributes, svg("path", { d: "M0 0L10 5L0 10z", fill: colour }));
}

/**
 * A curve that bends to its right, so that two in opposite directions stay apart, and stops `gap` short.
 * @param {number[]} from @param {number[]} to @param {number} gap @param {number} bend
 */
function arc([x1, y1], [x2, y2], gap, bend) {
  const [cx, cy] = [(x1 + x2) / 2 - (y2 - y1) * bend, (y1 + y2) / 2 + (x2 - x1) * bend];
  const trim = gap / Math.hypot(cx - x1, cy - y1);
  const [start, end] = [[x1 + (cx - x1) * trim, y1 + (cy - y1) * trim], [x2 + (cx - x2) * trim, y2 + (cy - y2) * trim]];
  return { d: `M${start}Q${cx} ${cy} ${end}`, middle: [(x1 + x2) / 4 + cx / 2, (y1 + y2) / 4 + cy / 2] };
}

/** @param {number} type */
function colourOf(type) {
  return about.substrates[type].role === "neuron" ? NEURON_COLOURS[type % NEURON_COLOURS.length] : "#4a5565";
}

/** The character that marks a cell, as in the terminal, so that no type is told by colour alone. @param {number} type */
function glyphOf(type) {
  const { role, spelling } = about.substrates[type];
  return role === "neuron" ? spelling.replace("acpt", "").replace("cpt", "@") : spelling[0].toUpperCase();
}

/** @param {number} substrate */
function fullNameOf(substrate) {
  const { name, spelling } = about.substrates[substrate];
  return name === spelling ? name : `${name} (${spelling})`;
}

/** Whether a frame has the details of only some of its neurons. @param {Frame} frame */
function isSampled(frame) {
  return frame.cells.filter((cell) => about.substrates[cell.type].role === "neuron").length < frame.neurons;
}
