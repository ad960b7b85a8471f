import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import test from "node:test";

const require = createRequire(import.meta.url);
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(read("../syntaxes/genome.json")),
}).loadGrammar("source.genome");

function scopes(line) {
  const scoped = grammar.tokenizeLine(line).tokens.filter((token) => token.scopes.length > 1);
  return scoped.map((token) => token.scopes[1].split(".").at(-2));
}

test("each part of a gene has its scope", () => {
  assert.deepEqual(scopes("Gene and c: mul[0.5] SUP[ctp1] → MOD−[ent] PRD[ip0x] # EXT"), [
    ...["control", "namespace", "control", "preprocessor", "numeric", "preprocessor", "type", "control"],
    ...["function", "enummember", "function", "readwrite", "number-sign"],
  ]);
});

test("gains and receptors have their scopes", () => {
  assert.deepEqual(scopes("ADD[@spt0] NNY[@left] -> EXT[2.5]"), [
    ...["preprocessor", "control", "type", "preprocessor", "control", "readwrite"],
    ...["control", "function", "numeric"],
  ]);
});

test("the axis, a range and GIV have their scopes", () => {
  assert.deepEqual(scopes("GDR[axis, 5] GIV[ip0]"), ["function", "property", "numeric", "function", "property"]);
});

test("every operation in the compiler's table is highlighted", () => {
  const spellings = [...read("../../../compiler/ir/operations.hpp").matchAll(/"([A-Z]+[+-]?)"/g)];
  assert.ok(spellings.length > 20);
  for (const [, spelling] of spellings) assert.match(scopes(spelling).join(), /^(preprocessor|function)$/, spelling);
});
