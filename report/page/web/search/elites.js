// What a search for diversity has found: a map of elites, or a front of error against cost.

/** @typedef {"fitness" | "error" | "passed"} EliteFigure */

/** @type {Record<EliteFigure, string>} */
const ELITE_FIGURES = { fitness: "fitness", error: "error (less is better)", passed: "share of lives that met the goal" };

/** @typedef {{elite: Elite, x: number, y: number}} EliteMark Where an elite is drawn. */

/**
 * A square for each cell of the first two measures. Where there are more, it shows the best elite behind it.
 * @param {Elites} elites @param {EliteFigure} shown @param {number} width @param {Elite | undefined} chosen
 */
function drawEliteMap({ measures, rows }, shown, width, chosen) {
  const isFlat = measures.length === 1;
  const height = isFlat ? 120 : 340;
  const cellOf = (/** @type {Elite} */ elite, /** @type {number} */ index) => elite.cells[index] ?? 0;
  const worth = (/** @type {Elite} */ elite) => (shown === "error" ? -elite.error : elite[shown]);
  const placed = rows.filter(({ cells }) => !cells.slice(0, 2).includes(null));
  const stacks = groupBy(placed, ({ cells }) => String(cells.slice(0, 2)));
  const visible = [...stacks.values()].map((stack) => stack.reduce((best, elite) => (worth(elite) > worth(best) ? elite : best)));

  // The cell of a whole number has that number at its middle.
  const [across, up] = [0, 1].map((index) => {
    const { name, width: size } = measures[index] ?? { name: "", width: 1 };
    const isWhole = Number.isInteger(size);
    const start = (/** @type {Elite} */ elite) => cellOf(elite, index) - (isWhole ? 0.5 : 0);
    const [low, high] = visible.length > 0 ? extentOf(visible.map(start)) : [0, 0];
    return { label: name, isWhole, size, start, range: /** @type {[number, number]} */ ([low, high + size]) };
  });
  const { nodes, x, y } = drawAxes(across, isFlat ? { label: "", range: [-0.49, -0.01], isWhole: true } : up, width, height);
  const [least, most] = shown === "passed" || visible.length === 0 ? [0, 1] : extentOf(visible.map((elite) => elite[shown]));
  const shareOf = (/** @type {number} */ value) => (least === most ? 1 : linear([least, most], [0, 1])(value));

  const boxes = visible.map((elite) => {
    const [left, right] = [x(across.start(elite)), x(across.start(elite) + across.size)];
    const [top, bottom] = isFlat ? [y(-0.01), y(-0.49)] : [y(up.start(elite) + up.size), y(up.start(elite))];
    return { elite, box: { x: left, y: top, width: Math.max(1, right - left), height: Math.max(1, bottom - top) } };
  });
  const marks = boxes.map(({ elite, box }) => ({ elite, x: box.x + box.width / 2, y: box.y + box.height / 2 }));
  for (const { elite, box } of boxes) nodes.push(svg("rect", { class: "elite", ...box, fill: heatColour(shareOf(elite[shown])), stroke: RULE, "stroke-width": 0.5 }));
  for (const { box } of boxes.filter(({ elite }) => elite === chosen)) nodes.push(svg("rect", { ...box, fill: "none", stroke: RED, "stroke-width": 2 }));
  const levels = (least === most ? [most] : ticks(least, most, 5)).map((level) => ({ share: shareOf(level), label: numeral(level) }));
  return { marks, drawing: stacked({ height, nodes }, drawColourScale(ELITE_FIGURES[shown], levels, width)) };
}

/** @param {Elites} elites @param {EliteFigure} shown @param {number} width @param {Elite | undefined} chosen */
function drawFront({ measures: [cost], rows }, shown, width, chosen) {
  const HEIGHT = 300;
  const placed = rows.filter(({ cells }) => cells[0] !== null);
  const points = placed.map((elite) => [elite.cells[0] ?? 0, elite[shown]]);
  const { nodes, x, y } = drawAxes(
    { label: cost.name, range: rangeAround(points.map(([along]) => along)), isWhole: Number.isInteger(cost.width) },
    { label: ELITE_FIGURES[shown], range: rangeAround(points.map(([, value]) => value)) },
    width,
    HEIGHT,
  );
  const marks = placed.map((elite, index) => ({ elite, x: x(points[index][0]), y: y(points[index][1]) }));
  nodes.push(...drawLine({ label: "", colour: BLUE, points, isStepped: true }, x, y));
  for (const { elite, x: cx, y: cy } of marks) {
    /** @type {Attributes} */
    const ring = elite === chosen ? { stroke: RED, "stroke-width": 2 } : {};
    nodes.push(svg("circle", { class: "elite", cx, cy, r: 5, fill: elite.passed === 1 ? GREEN : BLUE, ...ring }));
  }
  const legend = shownEntries([
    [placed.some(({ passed }) => passed < 1), { label: "an elite", colour: BLUE }],
    [placed.some(({ passed }) => passed === 1), { label: "one that met the goal in every life", colour: GREEN }],
  ]);
  return { marks, drawing: stacked({ height: HEIGHT, nodes }, drawLegend(legend, width)) };
}

/** Where the figures come from, and what the picture leaves out. @param {Elites} elites */
function elitesCaption({ measures, rows }) {
  const source = rows.every(({ isFresh }) => isFresh)
    ? `Their figures are means over ${counted(rows[0].lives, "fresh seed")}, which played no part in selecting them.`
    : "Their figures come from the lives that selected them, so they may flatter.";
  const unplaced = rows.filter(({ cells }) => cells.slice(0, 2).includes(null)).length;
  const hidden = measures.length > 2 ? ` Each square shows the best over ${listed(measures.slice(2).map(({ name }) => name))}.` : "";
  return `${counted(rows.length, "elite")}. ${source}${hidden}${unplaced > 0 ? ` Not drawn, for lack of a value: ${unplaced}.` : ""} Click one for its genome.`;
}

/** The picture, and beside it the elite that is chosen there. @param {Elites} elites */
function eliteCards(elites) {
  const { isFront, measures, rows } = elites;
  const title = isFront ? `Error against ${measures[0].name}` : "Map of elites";
  let chosen = rows.reduce((best, elite) => (elite.error < best.error ? elite : best));
  /** @type {EliteMark[]} */
  let marks = [];
  const [facts, genes] = [caption(), html("pre", {})];
  const choice = menu("elite-figure", "What to show of each elite", [["error", "error"], ["fitness", "fitness"], ["passed", "goal met"]], () => redraw());
  choice.value = isFront ? "error" : "fitness";

  const { picture, redraw, buttons } = figure({
    name: () => (isFront ? "front" : "elites"),
    title: () => title,
    draw: (width, isForFile) => {
      const drawn = (isFront ? drawFront : drawEliteMap)(elites, /** @type {EliteFigure} */ (choice.value), width, isForFile ? undefined : chosen);
      if (!isForFile) marks = drawn.marks;
      return drawn.drawing;
    },
    table: () => [
      [...measures.flatMap(({ name }) => [`cell of ${name}`, name]), "error", "fitness", "passed", "lives", "fresh"],
      ...rows.map((elite) => [...elite.cells.flatMap((cell, index) => [cell, elite.values[index]]), elite.error, elite.fitness, elite.passed, elite.lives, Number(elite.isFresh)]),
    ],
  });

  function describeChosen() {
    const values = chosen.values.map((value, index) => `${measures[index].name}: ${value === null ? "no value" : numeral(value)}`);
    const figures = [`error: ${numeral(chosen.error)}`, `fitness: ${numeral(chosen.fitness)}`];
    if (chosen.passed > 0) figures.push(`met the goal in ${Math.round(chosen.passed * chosen.lives)} of ${counted(chosen.lives, "life", "lives")}`);
    facts.textContent = [...values, ...figures].join(" · ");
    genes.textContent = chosen.genome;
  }
  /** @param {Elite | undefined} elite */
  function choose(elite) {
    chosen = elite ?? chosen;
    describeChosen();
    redraw();
  }
  picture.onpointerup = (event) => {
    const [px, py] = pointIn(picture, event);
    choose(cheapest(marks, ({ x, y }) => Math.hypot(x - px, y - py))?.elite);
  };
  const step = (/** @type {number} */ offset) => () => choose(rows[rows.indexOf(chosen) + offset]);
  const tools = [button("‹", "The elite before", step(-1)), button("›", "The next elite", step(1))];
  const save = button("Save", "Save this elite as a genome file", () => download("elite.genome", chosen.genome));
  describeChosen();
  return [
    card("elites", title, [choice, buttons], picture, caption(elitesCaption(elites))),
    card("elite", "The chosen elite", [html("span", { class: "group" }, ...tools), save], facts, html("div", { class: "scrolls" }, genes)),
  ];
}
