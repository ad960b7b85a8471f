// The data that lattice_page.cpp, recording.cpp and frame.cpp write. A substrate or a cell type is an index into
// `About.substrates`. This file is for the type checker, and is no part of the page.

/**
 * @typedef {{name: string, spelling: string, role: "neuron" | "sensor" | "actuator" | "level"}} Substrate
 * @typedef {{name: string, formula: string, source: string, cells: number, firstStep: number, lastStep: number}} Gene
 * @typedef {{lives: number, best: number, mean: number, diversity: number}} Round
 * @typedef {{epoch: number, island: number, genes: number, omittedBefore: number, fitness: number, changes: string}} Ancestor
 * @typedef {{ending: string, rounds: Round[], lineage: Ancestor[]}} Search
 */

/**
 * @typedef {object} About
 * @property {string} title
 * @property {string} summary
 * @property {string[]} notes
 * @property {number} width
 * @property {number} height
 * @property {number} cellStride Every nth row and column is in a frame's `types` and `activations`,
 * @property {number} heatStride and in its `heat`.
 * @property {Substrate[]} substrates
 * @property {Gene[]} genes
 * @property {{step: number, name: string, isInjury: boolean}[]} events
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
 * @typedef {object} Frame
 * @property {number} step
 * @property {number} neurons
 * @property {number} synapses
 * @property {number[]} types By site, and -1 where it is free.
 * @property {number[]} activations By site, from 0 to 9.
 * @property {number[][]} heat By substrate and site: 0 for none, and 1 to 99 over the four decades below 1.
 * @property {Cell[]} cells All of them, or a sample.
 * @property {[from: number, to: number, weight: number, type: number, x: number, y: number][]} links
 *   Synapses into those cells, with their source's type and site.
 * @property {[from: number, to: number, synapses: number][]} wiring By type.
 * @property {[isAxon: number, homeX: number, homeY: number, x: number, y: number][]} cones
 */

/**
 * @typedef {(number | null)[]} Track A mean for each bin.
 * @typedef {object} Series
 * @property {number} firstStep
 * @property {number} steps
 * @property {number} stepsInBin
 * @property {Track[]} inputs
 * @property {Track[]} outputs
 * @property {Track[]} expected
 * @property {Track[]} counts Reward, neurons and synapses.
 * @property {Track[]} genes Each one's highest value in any neuron.
 */

/**
 * @typedef {{frame: Frame, selected: number}} View What the panels show; `selected` is a cell's id.
 * @typedef {{element: HTMLElement, show: (view: View) => void}} Panel
 * @typedef {{select: (id: number) => void, seek: (step: number) => void}} Controls
 */
