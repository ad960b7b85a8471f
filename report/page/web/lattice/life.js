// The data of a lattice organism's page, and what its panels share.

const { about, series, endings: ENDINGS, frames: FRAMES } = /** @type {{about: About, series: Series, endings: Episode[], frames: Frame[]}} */ (DATA);
const LAST_FRAME = FRAMES[FRAMES.length - 1];

const NEURON_COLOURS = [BLUE, ORANGE, GREEN, PINK, SKY, RED, OLIVE];

/** @param {number} type */
function isNeuron(type) {
  return about.substrates[type].role === "neuron";
}

/** @param {string} spelling Of a type of neuron. */
function colourOfSpelling(spelling) {
  return NEURON_COLOURS[spelling === "cpt" ? 0 : (1 + Number(spelling.replace("acpt", ""))) % NEURON_COLOURS.length];
}

/** @param {number} type */
function colourOf(type) {
  return isNeuron(type) ? colourOfSpelling(about.substrates[type].spelling) : FAINT;
}

/** The character that marks a cell, as in the terminal, so that no type is told by colour alone. @param {number} type */
function glyphOf(type) {
  const { spelling } = about.substrates[type];
  return isNeuron(type) ? spelling.replace("acpt", "").replace("cpt", "@") : spelling[0].toUpperCase();
}

/** @param {number} substrate */
function fullNameOf(substrate) {
  const { name, spelling } = about.substrates[substrate];
  return name === spelling ? name : `${name} (${spelling})`;
}

/** @param {{id: number, type: number}} cell */
function nameOfCell({ id, type }) {
  return `${about.substrates[type].name} #${id}`;
}

/** @param {View} view */
function chosenCell({ frame, chosen }) {
  return frame.cells.find(({ id }) => id === chosen);
}

/** @param {Frame} frame */
function momentOf({ step }) {
  return step < 0 ? "at birth" : `after step ${numeral(step)}`;
}

/** The number of each block, row after row. @param {Raster} raster */
function unpack(raster) {
  /** @type {number[]} */
  const blocks = [];
  for (const number of raster) {
    const value = number < 0 ? blocks[blocks.length - 1] : number;
    for (let left = number < 0 ? -number : 1; left > 0; --left) blocks.push(value);
  }
  return blocks;
}

/** @param {string} id @param {string} colour @param {number} size */
function arrowhead(id, colour, size) {
  const box = { viewBox: "0 0 10 10", refX: 8, refY: 5, markerWidth: size, markerHeight: size, markerUnits: "userSpaceOnUse" };
  return svg("marker", { id, ...box, orient: "auto" }, svg("path", { d: "M0 0L10 5L0 10z", fill: colour, stroke: "none" }));
}

/**
 * A curve that bends to its right, so that two in opposite directions stay apart.
 * @param {number[]} from @param {number[]} to @param {number} bend
 * @param {(end: number[], dx: number, dy: number) => number} trim The share of a vector from an end that is inside the cell there.
 */
function arc(from, to, bend, trim) {
  const control = [(from[0] + to[0]) / 2 - (to[1] - from[1]) * bend, (from[1] + to[1]) / 2 + (to[0] - from[0]) * bend];
  const [start, end] = [from, to].map((point) => {
    const share = trim(point, control[0] - point[0], control[1] - point[1]);
    return [0, 1].map((axis) => point[axis] + (control[axis] - point[axis]) * share);
  });
  const at = (/** @type {number} */ t) => [0, 1].map((axis) => (1 - t) ** 2 * start[axis] + 2 * t * (1 - t) * control[axis] + t ** 2 * end[axis]);
  return { d: `M${start}Q${control} ${end}`, at };
}

