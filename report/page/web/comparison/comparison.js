// Experiments side by side: their figures, their tests and their curves. comparison_page.hpp says what each part of
// the data is.

/**
 * @typedef {{name: string, curve: [number, number[]][], solvedShares: number[][], figures: number[]}} Group
 * @typedef {{title: string, unit: string, lessIsBetter: boolean, figureName: string, isRace: boolean, groups: Group[]}} ComparedRuns
 * @typedef {{results: string[][], differences: string[][], testName: string, tests: string[][], notes: string[]}} ComparisonTables
 */

/** @param {number} index */
function groupColour(index) {
  const colours = [BLUE, ORANGE, GREEN, PINK, SKY, RED, OLIVE, INK];
  return colours[index % colours.length];
}

/** @param {string} id @param {string} title @param {string[][]} table @param {string[]} notes */
function tableCard(id, title, table, notes = []) {
  const rows = table.map((row, index) => html("tr", {}, ...row.map((cell) => html(index === 0 ? "th" : "td", {}, cell))));
  const save = saveButton("CSV", () => id, () => toCsv(table));
  return card(id, title, [save], html("div", { class: "scrolls" }, html("table", {}, ...rows)), ...notes.map((note) => caption(note)));
}

/** @param {string} id @param {string} title @param {string} note @param {Omit<Plot, "x">} plot */
function livesCard(id, title, note, plot) {
  const scale = checkbox("log scale", true, () => chart.redraw());
  const chart = lineChart(() => id, () => ({ ...plot, x: "lives", isLogarithmic: scale.box.checked }));
  return card(id, title, [scale.label, chart.buttons], ...chart.content, caption(note));
}

/** @param {ComparedRuns} comparison */
function mediansCard({ groups, unit, lessIsBetter }) {
  const lines = groups.map(({ name, curve }, index) => ({
    label: name,
    colour: groupColour(index),
    isStepped: true,
    points: curve.map(([lives, [low, median, high]]) => [lives, median, low, high]),
  }));
  const note = "A line is the median of the runs' best so far, and its band lies between their quartiles. A run that ends before its budget keeps its last value.";
  return livesCard("medians", "Median curves", note, { y: lessIsBetter ? `${unit} (less is better)` : unit, lines });
}

/** @param {ComparedRuns} comparison */
function solvedCard({ groups }) {
  const ends = groups.flatMap(({ curve, solvedShares }) => [...curve, ...solvedShares].map(([lives]) => lives));
  const places = [...new Set(ends)].sort((a, b) => a - b);
  const lines = groups.map(({ name, solvedShares }, index) => {
    const [lastLives, lastShare] = solvedShares[solvedShares.length - 1];
    const shareAt = (/** @type {number} */ place) => solvedShares.findLast(([lives]) => lives <= place)?.[1] ?? 0;
    const known = places.filter((place) => place <= lastLives || lastShare === 1);
    return { label: name, colour: groupColour(index), isStepped: true, points: known.map((place) => [place, shareAt(place)]) };
  });
  return livesCard("solved", "Solved runs", "A line ends where its unsolved runs have used their budget.", { y: "share of the runs", lines, range: [0, 1] });
}

/** Each run's final figure, as a dot above its experiment's number. @param {ComparedRuns} comparison */
function figuresCard({ groups, figureName }) {
  const HEIGHT = 240;
  /** @param {number} width */
  function draw(width) {
    const { nodes, x, y } = drawAxes(
      { label: "experiment", range: [0.5, groups.length + 0.5], isWhole: true },
      { label: figureName, range: rangeAround(groups.flatMap(({ figures }) => figures)) },
      width,
      HEIGHT,
    );
    const dots = groups.flatMap(({ figures }, index) =>
      figures.map((value, run) => svg("circle", { cx: x(index + 0.75 + (0.5 * (run + 0.5)) / figures.length), cy: y(value), r: 3.5, fill: groupColour(index) })),
    );
    const legend = groups.map(({ name }, index) => ({ label: `${index + 1}: ${name}`, colour: groupColour(index) }));
    return stacked({ height: HEIGHT, nodes: [...nodes, ...dots] }, drawLegend(legend, width));
  }
  const table = () => [["experiment", figureName], ...groups.flatMap(({ name, figures }) => figures.map((value) => [name, value]))];
  const { picture, buttons } = figure({ name: () => "figures", title: () => "final figures", draw, table });
  return card("figures", "Final figures", [buttons], picture, caption("Each dot is one run's champion, in the order of the seeds."));
}

function startComparison() {
  const { about } = /** @type {{about: ComparedRuns & ComparisonTables}} */ (DATA);
  showPage(
    { title: about.title },
    tableCard("results", "Results", about.results),
    tableCard("tests", about.testName, about.tests, about.notes),
    cardRow(mediansCard(about), about.isRace ? solvedCard(about) : figuresCard(about)),
    ...(about.differences.length > 1 ? [tableCard("differences", "Settings that differ", about.differences)] : []),
  );
}

startComparison();
