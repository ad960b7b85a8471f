// The data of an embryo's page, and what its cards share.

/**
 * @typedef {{id: number, type: string, at: number[], head: number[], eta: number, rng: number}} EmbryoCell
 * @typedef {object} Embryo
 * @property {string} title
 * @property {string} summary
 * @property {number[]} modularity pHid1, pHid2 and pHid12.
 * @property {(Gene & {track: number[]})[]} genes
 * @property {{sources: number[], targets: number[], links: string[]}} network Cells' ids, and a row of 0 and 1 for each source.
 * @property {{type: string, name: string, curve: number[]}[]} arrays Of outputs, each with the share of patterns that it gets right.
 * @property {Search} [search]
 */

const { about: embryo, stages } = /** @type {{about: Embryo, stages: EmbryoCell[][]}} */ (DATA);
const GROWN = new Map(stages[stages.length - 1].map((cell) => [cell.id, cell]));
const ARRAY_COLOURS = [BLUE, ORANGE, PINK, RED];

/** The ids that each grown cell has a synapse to. */
const TARGETS = new Map(
  embryo.network.sources.map((id, row) => [id, embryo.network.targets.filter((_, column) => embryo.network.links[row][column] === "1")]),
);

/** @param {EmbryoCell} cell */
function isHidden({ type }) {
  return type.includes("cpt");
}

/** The grown cells that a cell has a synapse to. @param {number} id */
function targetsOf(id) {
  return (TARGETS.get(id) ?? []).flatMap((target) => GROWN.get(target) ?? []);
}

/** What a cell is in the grown network. A hidden cell goes by the arrays of outputs that it feeds. @param {EmbryoCell} cell @returns {LegendEntry} */
function roleOf(cell) {
  if (!isHidden(cell)) {
    const array = embryo.arrays.findIndex(({ type }) => type === cell.type);
    return array < 0 ? { label: "input", colour: FAINT, shape: "square" } : { label: `output: ${embryo.arrays[array].name}`, colour: ARRAY_COLOURS[array], shape: "square" };
  }
  const targets = targetsOf(cell.id);
  const fed = embryo.arrays.filter((array) => targets.some(({ type }) => type === array.type));
  if (fed.length === 0) return { label: "feeds no output", colour: "var(--grey)" };
  if (fed.length > 1) return { label: embryo.arrays.length === 2 ? "feeds both" : "feeds several", colour: GREEN };
  return { label: `feeds ${fed[0].name}`, colour: ARRAY_COLOURS[embryo.arrays.indexOf(fed[0])] };
}

const ROLES = new Map([...new Map(stages.flat().map((cell) => [cell.id, cell]))].map(([id, cell]) => [id, roleOf(cell)]));

/** @param {number} id */
function roleOfId(id) {
  return /** @type {LegendEntry} */ (ROLES.get(id));
}

/** @param {number} width */
function drawRoleLegend(width) {
  return drawLegend([...new Map([...ROLES.values()].map((role) => [role.label, role])).values()], width);
}

