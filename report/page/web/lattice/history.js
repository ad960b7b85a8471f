// One weight, level or gene of the chosen cell, over the whole life.

/** Each of a cell's quantities, with its value in each frame that has it. @param {Chosen} chosen */
function historyOf(chosen) {
  /** @type {Map<string, Line>} */
  const lines = new Map();
  for (const frame of FRAMES) {
    const cell = chosenCell({ frame, chosen });
    if (!cell) continue;
    const { genes, weights, levels } = quantitiesOf(cell, frame);
    const activation = [{ key: "activation", name: "activation", value: cell.activation }];
    for (const [prefix, quantities] of Object.entries({ "": activation, "weight ": weights, "level of ": levels, "value of ": genes })) {
      for (const { key, name, value } of quantities) {
        if (!lines.has(key)) lines.set(key, { label: prefix + name, colour: BLUE, points: [] });
        lines.get(key)?.points.push([frame.step, value]);
      }
    }
  }
  return lines;
}

/** The synapse whose weight strays furthest from 1 in the life, if any changes. */
function mostChangedLink() {
  const furthest = (/** @type {Frame["links"]} */ links) => cheapest(links.filter(([, , weight]) => weight !== 1), ([, , weight]) => -Math.abs(weight - 1));
  return furthest(FRAMES.flatMap(({ links }) => [furthest(links)].filter((link) => link !== undefined)));
}

/** @param {Controls} controls @returns {Panel} */
function historyPanel({ view, seek }) {
  /** @type {Chosen | undefined} */
  let shownChoice;
  /** @type {Map<string, Line>} */
  let lines = new Map();
  const quantity = menu("quantity", "What the chart shows", [], () => chart.redraw());
  const lineNow = () => lines.get(quantity.value);
  const name = () => (typeof shownChoice === "number" && lineNow() ? `${lineNow()?.label} in cell ${shownChoice}` : "no cell is chosen");
  const plot = () => ({ x: "step", y: name(), lines: [lineNow()].filter((line) => line !== undefined) });
  const chart = lineChart(name, plot, { rest: () => view.frame.step, pick: seek });

  /** Keeps the quantity if the new cell has it too, and otherwise prefers a weight that learns. */
  function changeCell() {
    const before = quantity.value;
    lines = historyOf((shownChoice = view.chosen));
    setChoices(quantity, [...lines].map(([key, { label }]) => [key, label]));
    const changeOf = (/** @type {string} */ key) => {
      const [low, high] = extentOf(lines.get(key)?.points.map(([, value]) => value) ?? []);
      return key.startsWith("weight") ? high - low : 0;
    };
    quantity.value = lines.has(before) ? before : (cheapest([...lines.keys()], (key) => -changeOf(key)) ?? "");
  }
  function show() {
    if (view.chosen !== shownChoice) changeCell();
    chart.redraw();
  }
  return { element: card("history", "Over time", [quantity, chart.buttons], ...chart.content), show };
}

