// The course of a search, and its champion's lineage.

/**
 * Lines of values from 0 to 1, over the lives spent.
 * @param {Round[]} rounds @param {{key: keyof Round, label: string, colour: string}[]} lines @param {number} width
 */
function searchChart(rounds, lines, width) {
  const [left, right, top, bottom] = [36, width - 24, 10, 210];
  const lives = Math.max(1, ...rounds.map((round) => round.lives));
  const x = (/** @type {number} */ value) => left + ((right - left) * value) / lives;
  const y = (/** @type {number} */ value) => bottom - (bottom - top) * value;
  const chart = svg("svg", { viewBox: `0 0 ${width} 250`, "font-size": 12, fill: "#5d6878" });
  for (const level of [0, 0.25, 0.5, 0.75, 1]) {
    chart.append(
      svg("line", { x1: left, x2: right, y1: y(level), y2: y(level), stroke: "#dde2e8" }),
      svg("text", { x: left - 6, y: y(level) + 4, "text-anchor": "end" }, String(level)),
    );
  }
  for (const tick of ticks(0, lives, 4))
    chart.append(svg("text", { x: x(tick), y: bottom + 17, "text-anchor": "middle" }, tick.toLocaleString("en")));
  chart.append(svg("text", { x: (left + right) / 2, y: bottom + 35, "text-anchor": "middle" }, "lives"));
  for (const { key, colour } of lines) {
    const points = rounds.map((round) => [x(round.lives), y(round[key])]);
    chart.append(svg("polyline", { points: points.join(" "), fill: "none", stroke: colour, "stroke-width": 2 }));
    for (const [cx, cy] of rounds.length < 30 ? points : []) chart.append(svg("circle", { cx, cy, r: 3, fill: colour }));
  }
  const key = lines.map(({ label, colour }) => html("span", {}, html("i", { class: "swatch", style: `background:${colour}` }), label));
  return [chart, html("div", { class: "legend" }, ...key)];
}

/** @param {Ancestor[]} lineage */
function lineageTable(lineage) {
  const rows = lineage.flatMap(({ epoch, island, genes, fitness, changes, omittedBefore }) => [
    ...(omittedBefore > 0 ? [html("tr", { class: "faint" }, html("td", { colspan: 5 }, `⋮ ${counted(omittedBefore, "ancestor")} not kept`))] : []),
    html("tr", {}, ...[epoch, island, genes, fitness.toFixed(4), changes].map((value) => html("td", {}, String(value)))),
  ]);
  const heading = html("tr", {}, ...["Epoch", "Island", "Genes", "Fitness", "Mutation"].map((name) => html("th", {}, name)));
  return html("div", { class: "scrolls" }, html("table", {}, heading, ...rows));
}

/** @param {Search} search */
function searchSection({ rounds, lineage }) {
  const fitness = searchChart(
    rounds,
    [{ key: "best", label: "the best so far", colour: BLUE }, { key: "mean", label: "the population's mean", colour: ORANGE }],
    440,
  );
  const diversity = searchChart(rounds, [{ key: "diversity", label: "the share that behave differently", colour: GREEN }], 330);
  return html(
    "div",
    { class: "columns search" },
    card("fitness", "Fitness", [], ...fitness),
    card("diversity", "Diversity", [], ...diversity),
    card("lineage", "The champion's lineage", [], lineageTable(lineage)),
  );
}
