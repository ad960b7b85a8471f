// The data that every page has. This file is for the type checker, and is no part of a page.

/** All of a page's data, which shell.cpp has read before a model's script starts. @type {unknown} */
let DATA;

/**
 * @typedef {{name: string, formula: string, source: string, cells: number, firstStep: number, lastStep: number}} Gene
 * @typedef {{lives: number, best: number, mean: number, diversity: number}} Round
 * @typedef {{epoch: number, island: number, genes: number, omittedBefore: number, fitness: number, changes: string}} Ancestor
 * @typedef {{ending: string, rounds: Round[], lineage: Ancestor[]}} Search
 * @typedef {{title: string, summary?: string, search?: Search}} Heading
 */

/**
 * @typedef {{low: (number | null)[], high: (number | null)[]}} Track The extremes of a value in each bin of steps.
 * @typedef {{firstStep: number, steps: number, stepsInBin: number}} Timeline
 */
