// What changed from each champion of a search to the next.

/** Each gene of a printed genome on one line, without its number. A genome with none gives its comments. @param {string} genome */
function genesIn(genome) {
  const blocks = genome.split(/\n(?=\S)/).map((block) => block.trim().replace(/\s+/g, " "));
  const genes = blocks.filter((block) => /^(Gene|C:)/.test(block)).map((gene) => gene.replace(/^(Gene \S+ )?C: /, "").replace(" E:", " →"));
  return genes.length > 0 ? genes : blocks.filter((block) => block.startsWith("#"));
}

/** Which of some texts have no equal among others, each of which counts once. @param {string[]} texts @param {string[]} others */
function unmatched(texts, others) {
  const spare = groupBy(others, (other) => other);
  return texts.map((text) => spare.get(text)?.pop() === undefined);
}

/** @param {string} before Empty for a new gene. @param {string} after Empty for one that is gone. */
function geneChange(before, after) {
  if (before === "") return html("pre", {}, "+ ", html("ins", {}, after));
  if (after === "") return html("pre", {}, "− ", html("del", {}, before));
  const [old, now] = [before.split(" "), after.split(" ")];
  const [isGone, isNew] = [unmatched(old, now), unmatched(now, old)];
  const words = [];
  for (let i = 0, j = 0; i < old.length || j < now.length; ++i, ++j) {
    for (; isGone[i]; ++i) words.push(html("del", {}, old[i]), " ");
    for (; isNew[j]; ++j) words.push(html("ins", {}, now[j]), " ");
    if (j < now.length) words.push(`${now[j]} `);
  }
  return html("pre", {}, "~ ", ...words);
}

/** A new gene is shown as a change to a lost one with which it shares most of its words. @param {string} before @param {string} after */
function genomeChanges(before, after) {
  const [old, now] = [genesIn(before), genesIn(after)];
  const [isGone, isNew] = [unmatched(old, now), unmatched(now, old)];
  const gone = old.filter((_, index) => isGone[index]);
  const changes = now.filter((_, index) => isNew[index]).map((gene) => {
    // Two words that differ only in a number are half alike.
    const wordsOf = (/** @type {string} */ text) => text.split(/[ [\]]+/).filter((word) => word !== "" && word !== "→");
    const distance = (/** @type {string} */ other) =>
      unmatched(wordsOf(gene), wordsOf(other)).filter(Boolean).length / Math.min(wordsOf(gene).length, wordsOf(other).length);
    const source = cheapest(gone, distance);
    return geneChange(source !== undefined && distance(source) < 0.5 ? gone.splice(gone.indexOf(source), 1)[0] : "", gene);
  });
  return [...changes, ...gone.map((gene) => geneChange(gene, ""))];
}

/** The newest comes first. An entry's changes are worked out only once it is opened. @param {Search} search */
function championList({ champions, lessIsBetter }) {
  const entries = champions.map(({ lives, score, genome }, index) => {
    const before = champions[index - 1];
    const change = score !== null && typeof before?.score === "number" ? score - before.score : 0;
    const isGain = lessIsBetter ? change < 0 : change > 0;
    const gain = isGain ? [html("b", { class: "gained" }, `${change > 0 ? "+" : "−"}${numeral(Math.abs(change))}`)] : [];
    const summary = html("summary", {}, `After ${counted(lives, "life", "lives")}: ${score === null ? "not measured" : numeral(score)} `, ...gain);
    const entry = html("details", {}, summary);
    const fill = () => {
      const changes = genomeChanges(before?.genome ?? "", genome);
      entry.replaceChildren(summary, ...(changes.length > 0 ? changes : [caption("Only the order of its genes changed.")]));
    };
    entry.open = index >= champions.length - 3;
    if (entry.open) fill();
    else entry.addEventListener("toggle", fill, { once: true });
    return entry;
  });
  return entries.reverse();
}

/** @param {Ancestor[]} ancestors */
function ancestorTable(ancestors) {
  const rows = ancestors.flatMap(({ epoch, island, genes, changes, omittedBefore }) => [
    ...(omittedBefore > 0 ? [html("tr", { class: "faint" }, html("td", { colspan: 4 }, `⋮ ${counted(omittedBefore, "ancestor")} not kept`))] : []),
    html("tr", {}, ...[epoch, island, genes, changes].map((value) => html("td", {}, String(value)))),
  ]);
  const heading = html("tr", {}, ...["Epoch", "Island", "Genes", "Mutation"].map((name) => html("th", {}, name)));
  return html("details", {}, html("summary", {}, "The champion's own ancestors"), html("table", {}, heading, ...rows.reverse()));
}

/** @param {Search} search */
function lineageCard(search) {
  const key = caption(`Each champion, with its ${search.unit} and how its genes differ from the one before, which need not be its parent.`);
  const ancestors = search.ancestors.length > 0 ? [ancestorTable(search.ancestors)] : [];
  return card("lineage", "Lineage", [], key, html("div", { class: "scrolls" }, ...championList(search), ...ancestors));
}

