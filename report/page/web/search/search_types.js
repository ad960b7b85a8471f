// The data that search_json.cpp writes. search_story.hpp says what each part is. This file is for the type checker, and
// is no part of a page.

/**
 * @typedef {{lives: number, score: number, best: number, mean: number, diversity: number}} Round
 * @typedef {{lives: number, score: number | null, genome: string}} Champion
 * @typedef {{epoch: number, island: number, genes: number, omittedBefore: number, changes: string}} Ancestor
 * @typedef {{target: string, classes: string[], targets: number[], predictions: number[]}} Holdout
 * @typedef {{cells: (number | null)[], values: (number | null)[], error: number, fitness: number, passed: number, lives: number, isFresh: boolean, genome: string}} Elite
 * @typedef {{isFront: boolean, measures: {name: string, width: number}[], rows: Elite[]}} Elites
 */

/**
 * @typedef {object} Search
 * @property {"running" | "solved" | "failed" | "ended"} status
 * @property {number} [writtenAt] In seconds since 1970, for a search that is running.
 * @property {string} verdict
 * @property {string} ending
 * @property {{value: string, meaning: string}} [quote]
 * @property {string} command
 * @property {Record<string, string>} files
 * @property {Record<string, string>} settings
 * @property {string} unit
 * @property {boolean} lessIsBetter
 * @property {Round[]} rounds
 * @property {Champion[]} champions
 * @property {string} genome
 * @property {number} genes
 * @property {Ancestor[]} ancestors
 * @property {Holdout} [holdout]
 * @property {Elites} [elites]
 */
