// The course of a search, and its champion's lineage.

/** @param {Ancestor[]} lineage */
function lineageTable(lineage) {
  const rows = lineage.flatMap(({ epoch, island, genes, fitness, changes, omittedBefore }) => [
    ...(omittedBefore > 0 ? [html("tr", { class: "faint" }, html("td", { colspan: 5 }, `⋮ ${counted(omittedBefore, "ancestor")} not kept`))] : []),
    html("tr", {}, ...[epoch, island, genes, fitness.toFixed(4), changes].map((value) => html("td", {}, String(value)))),
  ]);
  const heading = html("tr", {}, ...["Epoch", "Island", "Genes", "Fitness when bred", "Mutation"].map((name) => html("th", {}, name)));
  return html("div", { class: "scrolls" }, html("table", {}, heading, ...rows.reverse()));
}

/** @param {Search} search */
function searchSection({ ending, rounds, lineage }) {
  /** @param {keyof Round} key @param {string} label @param {string} colour */
  const line = (key, label, colour) => ({ label, colour, points: rounds.map((round) => [round.lives, round[key]]) });
  const lines = [line("best", "the best so far, on fresh seeds", BLUE), line("mean", "the populations' mean", ORANGE)];
  const fitness = lineChart(() => "fitness", () => ({ x: "lives", y: "fitness", lines }));
  const diversity = lineChart(() => "diversity", () => ({ x: "lives", y: "share", lines: [line("diversity", "those that behave differently", GREEN)] }));
  return [
    html("p", { class: "faint" }, ending),
    cardRow(
      card("fitness", "Fitness", [fitness.buttons], ...fitness.content),
      card("diversity", "Diversity", [diversity.buttons], ...diversity.content),
      card("lineage", "The champion's lineage", [], lineageTable(lineage)),
    ),
  ];
}

