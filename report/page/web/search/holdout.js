// How a champion does on the rows of a data set that its search never saw.

/** By true class and then by predicted class. @param {Holdout} holdout */
function confusionOf({ classes, targets, predictions }) {
  const counts = classes.map(() => classes.map(() => 0));
  targets.forEach((target, row) => ++counts[target][predictions[row]]);
  return counts;
}

/** @param {Holdout} holdout @param {number} width @returns {Drawing} */
function drawConfusion(holdout, width) {
  const counts = confusionOf(holdout);
  const names = holdout.classes.map((name) => fitted(name, 100));
  const longest = Math.max(...names.map(widthOf));
  const [left, top] = [longest + 10, 22];
  const side = Math.min(80, (width - left) / names.length, Math.max(22, 240 / names.length));
  const [hasLabels, isUpright] = [side >= 12, longest < side];
  const bottom = top + side * names.length;
  const squares = counts.flatMap((row, y) => {
    const total = row.reduce((sum, count) => sum + count);
    return row.flatMap((count, x) => {
      if (count === 0) return [];
      const [sx, sy, share] = [left + x * side, top + y * side, count / total];
      const square = svg("rect", { x: sx, y: sy, width: side, height: side, fill: heatColour(share) });
      const style = { class: "count", fill: share > 0.55 ? PAPER : INK };
      return widthOf(String(count)) < side && hasLabels ? [square, drawText(sx + side / 2, sy + side / 2 + 4, String(count), "middle", style)] : [square];
    });
  });
  const labels = (hasLabels ? names : []).flatMap((name, index) => {
    const middle = (index + 0.5) * side;
    const turned = { transform: `translate(${left + middle + 4} ${bottom + 5}) rotate(-90)` };
    return [drawText(left - 6, top + middle + 4, name, "end"), isUpright ? drawText(left + middle, bottom + 15, name, "middle") : drawText(0, 0, name, "end", turned)];
  });
  const nodes = [
    drawText(0, 12, fitted(`Rows are the true ${holdout.target}, and columns the predicted.`, width), "start", { fill: FAINT }),
    svg("rect", { x: left, y: top, width: bottom - top, height: bottom - top, fill: GROUND }),
    ...squares,
    ...labels,
  ];
  const marks = [0, 0.5, 1].map((share) => ({ share, label: `${100 * share}%` }));
  return stacked({ height: bottom + (isUpright ? 18 : longest + 8), nodes }, drawColourScale("Share of the true class", marks, width));
}

/** @param {Holdout} holdout @param {number} width @returns {Drawing} */
function drawPredictions({ target, targets, predictions }, width) {
  const HEIGHT = 280;
  const range = rangeAround([...targets, ...predictions]);
  const { nodes, x, y } = drawAxes({ label: `true ${target}`, range }, { label: `predicted ${target}`, range }, width, HEIGHT);
  const dots = targets.map((value, row) => `M${x(value).toFixed(1)} ${y(predictions[row]).toFixed(1)}h0`);
  nodes.push(
    svg("path", { d: `M${x(range[0])} ${y(range[0])}L${x(range[1])} ${y(range[1])}`, stroke: FAINT }),
    svg("path", { class: "dots", d: dots.join(""), stroke: BLUE, "stroke-width": dots.length > 500 ? 2 : 5, "stroke-linecap": "round", opacity: 0.75 }),
  );
  const legend = drawLegend([{ label: "a held-out row", colour: BLUE }, { label: "a perfect prediction", colour: FAINT, shape: "line" }], width);
  return stacked({ height: HEIGHT, nodes }, legend);
}

/** @param {Holdout} holdout */
function holdoutCard(holdout) {
  const { classes, targets, predictions } = holdout;
  const hasClasses = classes.length > 0;
  const { picture, buttons } = figure({
    name: () => "holdout",
    title: () => `the champion on ${counted(targets.length, "held-out row")}`,
    draw: (width) => (hasClasses ? drawConfusion : drawPredictions)(holdout, width),
    table: () =>
      hasClasses
        ? [["true", ...classes], ...confusionOf(holdout).map((row, index) => [classes[index], ...row])]
        : [["true", "predicted"], ...targets.map((value, row) => [value, predictions[row]])],
  });
  return card("holdout", hasClasses ? "Confusion matrix" : "Predictions", [buttons], picture);
}

