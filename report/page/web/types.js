// The data that every page has. This file is for the type checker, and is no part of a page.

/** All of a page's data, which shell.cpp has read before a model's script starts. @type {unknown} */
let DATA;

/**
 * @typedef {{name: string, formula: string, source: string, cells: number, firstStep: number, lastStep: number}} Gene
 * @typedef {{title: string, summary?: string, search?: Search}} Heading
 */

/**
 * @typedef {{low: (number | null)[], high: (number | null)[]}} Track The extremes of a value in each bin of steps.
 * @typedef {{firstStep: number, steps: number, stepsInBin: number}} Timeline
 */
