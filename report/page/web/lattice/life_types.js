// The data that lattice_page.cpp, recording.cpp and frame.cpp write. A substrate or a cell type is an index into
// `About.substrates`. This file is for the type checker, and is no part of a page.

/**
 * @typedef {{name: string, spelling: string, role: "neuron" | "sensor" | "actuator" | "level"}} Substrate
 * @typedef {{gains: Record<string, number | null>, makes: string[]}} TypeResponse As in responses.hpp, by spelling.
 * @typedef {{number: number, actions: number, totalReward: number, terminated: boolean, state: number[], outputs: number[]}} Episode
 * @typedef {{step: number, neurons: number, cells: {id: number, x: number, y: number, type: number}[]}} Injury
 */

/**
 * @typedef {object} About
 * @property {string} title
 * @property {string} summary
 * @property {string[]} notes
 * @property {number} width
 * @property {number} height
 * @property {number} cellStride The side of a block of sites in a frame's `occupants`,
 * @property {number} heatStride and in its `heat`.
 * @property {Substrate[]} substrates
 * @property {string[]} sensors The names of those that have charts.
 * @property {string[]} actuators
 * @property {Gene[]} genes
 * @property {Record<string, TypeResponse | undefined>} responses By the spelling of a type of neuron.
 * @property {{step: number, name: string}[]} phases
 * @property {string} task The name of a control task, or empty.
 * @property {string} [pattern] As `PatternTask::symbols` has it.
 * @property {Injury[]} injuries
 * @property {Search} [search]
 */

/**
 * @typedef {object} Cell
 * @property {number} id
 * @property {number} x
 * @property {number} y
 * @property {number} type
 * @property {number} sends
 * @property {number} activation
 * @property {{mother: number, step: number, gene: number}} [birth]
 * @property {number[]} [levels] Absent in a cell that has not read its genes.
 * @property {number[]} [genes]
 */

/**
 * @typedef {number[]} Raster As in raster.hpp.
 * @typedef {object} Frame
 * @property {number} step
 * @property {number} neurons
 * @property {number} synapses
 * @property {Raster} occupants 0 for none, or else ten times the type plus one, and the activation from 0 to 9.
 * @property {Raster[]} heat By substrate, as `encodeLevel` gives them.
 * @property {boolean} isSample Whether `cells` has only some.
 * @property {Episode | null} episode
 * @property {Cell[]} cells
 * @property {[from: number, to: number, weight: number, type: number, x: number, y: number][]} links
 *   Synapses into those cells, with their source's type and site.
 * @property {[from: number, to: number, synapses: number][]} wiring By type.
 * @property {[isAxon: number, homeX: number, homeY: number, x: number, y: number][]} cones
 */

/**
 * `counts` has the reward, the neurons and the synapses, and `genes` each one's highest value in any neuron.
 * @typedef {Timeline & Record<"inputs" | "outputs" | "expected" | "counts" | "genes", Track[]>} Series
 */

/**
 * @typedef {number | {x: number, y: number, type: number}} Chosen A cell's id, or the site of one that has no details.
 * @typedef {{frame: Frame, chosen: Chosen}} View What the panels show.
 * @typedef {{element: HTMLElement, show: () => void}} Panel
 * @typedef {object} Controls
 * @property {View} view
 * @property {(chosen: Chosen) => void} choose
 * @property {(offset: number) => void} chooseNext
 * @property {(step: number) => void} seek
 */
