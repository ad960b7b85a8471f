// The panel of the network. Its layers run down the page and wrap at its width, so labels never shrink.

/** @typedef {{vertex: Vertex, centre: number[], width: number}} Box */

const BOX_HEIGHT = 22;

/** @param {Graph} graph @param {number} width */
function layOut(graph, width) {
  const layers = layersOf(graph);
  const layerGap = clamp(330 / Math.max(1, layers.length - 1) - BOX_HEIGHT, 34, 90);
  /** @type {Map<number, Box>} */
  const boxes = new Map();
  let y = 30;
  layers.forEach((layer, depth) => {
    const widths = layer.map(({ label }) => Math.min(150, 16 + widthOf(label)));
    const places = flow(widths, width - 8, 8);
    for (const row of groupBy([...layer.keys()], (index) => places[index].line).values()) {
      const gap = (width - row.reduce((sum, index) => sum + widths[index], 0)) / row.length;
      // Lone neurons zigzag, so that an edge that skips one does not run through it.
      const isLone = layer.length === 1 && layers.length > 3 && isNeuron(layer[0].type);
      let x = gap / 2 + (isLone ? [0.25, -0.25, 0.1][depth % 3] * gap : 0);
      for (const index of row) {
        boxes.set(layer[index].id, { vertex: layer[index], centre: [x + widths[index] / 2, y], width: widths[index] });
        x += widths[index] + gap;
      }
      y += BOX_HEIGHT + 10;
    }
    if (depth + 1 < layers.length) y += layerGap - 10;
  });
  return { boxes, height: y };
}

/** @param {Box} box @param {boolean} isChosen */
function drawVertex({ vertex: { type, activation, label }, centre: [x, y], width }, isChosen) {
  const shape = { x: x - width / 2, y: y - BOX_HEIGHT / 2, width, height: BOX_HEIGHT, rx: isNeuron(type) ? BOX_HEIGHT / 2 : 3 };
  return svg(
    "g",
    { class: isChosen ? "vertex chosen" : "vertex" },
    svg("rect", { ...shape, fill: PAPER, stroke: isChosen ? INK : colourOf(type), "stroke-width": isChosen ? 3 : 1.5 }),
    svg("rect", { ...shape, fill: colourOf(type), opacity: 0.08 + 0.5 * activation }),
    drawText(x, y + 4, fitted(label, width - 12), "middle"),
  );
}

/** @param {Box} from @param {Box} to */
function curveBetween(from, to) {
  const [x, y] = from.centre;
  if (from === to) return { d: `M${x - 8} ${y - BOX_HEIGHT / 2}c-14-22 30-22 16 0`, at: () => [x + 26, y - 22] };
  const trim = (/** @type {number[]} */ end, /** @type {number} */ dx, /** @type {number} */ dy) =>
    Math.min(((end === from.centre ? from : to).width / 2 + 2) / Math.abs(dx), (BOX_HEIGHT / 2 + 2) / Math.abs(dy));
  return arc(from.centre, to.centre, y === to.centre[1] ? 0.3 : 0.1, trim);
}

/** Where edges are many, only those of the chosen cell stand out and have labels. @param {Edge[]} edges @param {Map<number, Box>} boxes @param {Chosen} chosen */
function drawEdges(edges, boxes, chosen) {
  const colours = { excites: BLUE, inhibits: RED, plain: FAINT };
  const [curves, labels] = [svg("g", { fill: "none" }), svg("g", HALO)];
  curves.append(...Object.entries(colours).map(([kind, colour]) => arrowhead(kind, colour, 8)));
  const taken = [...boxes.values()].map(({ centre }) => centre);
  for (const { from, to, label, gain, isHeard } of edges) {
    const kind = gain ? (gain > 0 ? "excites" : "inhibits") : "plain";
    const isFaint = edges.length > 40 && from !== chosen && to !== chosen;
    const { d, at } = curveBetween(/** @type {Box} */ (boxes.get(from)), /** @type {Box} */ (boxes.get(to)));
    const style = { stroke: colours[kind], "stroke-width": 1.4, opacity: isFaint ? 0.2 : isHeard ? 1 : 0.5, "stroke-dasharray": isHeard ? "none" : "3 3" };
    curves.append(svg("path", { class: "edge", d, "marker-end": `url(#${kind})`, ...style }));
    if (label === "" || isFaint) continue;
    const clashes = (/** @type {number[]} */ [x, y]) => taken.filter(([tx, ty]) => Math.abs(x - tx) < 42 && Math.abs(y - ty) < 14).length;
    const [x, y] = cheapest([0.5, 0.3, 0.7, 0.15, 0.4, 0.6].map(at), clashes) ?? [];
    taken.push([x, y]);
    labels.append(drawText(x, y + 4, label, "middle", { class: "gain", fill: colours[kind] }));
  }
  return [curves, labels];
}

/** @param {Graph} graph @returns {LegendEntry[]} */
function networkLegend({ edges, isOfCells }) {
  if (!isOfCells) return [{ label: "synapses between types, with their number", colour: FAINT, shape: "line" }];
  return shownEntries([
    [edges.some(({ gain = 0 }) => gain > 0), { label: "+ gain", colour: BLUE, shape: "line" }],
    [edges.some(({ gain = 0 }) => gain < 0), { label: "− gain", colour: RED, shape: "line" }],
    [edges.some(({ gain, isHeard }) => !gain && isHeard), { label: "no fixed gain", colour: FAINT, shape: "line" }],
    [edges.some(({ isHeard }) => !isHeard), { label: "dashed: no gene reads it", colour: "var(--grey)", shape: "line" }],
    [edges.some(({ weight }) => weight !== 1), { label: "× weight", colour: PAPER }],
  ]);
}

/** @param {Controls} controls @returns {Panel} */
function networkPanel({ view, choose, chooseNext }) {
  const mode = menu("graph", "What the graph has", [["cells", "all cells"], ["circuit", "what matters"], ["types", "types"]], show);
  const note = caption();
  /** @type {Chosen | undefined} */
  let shownChoice;

  function graphNow() {
    if (mode.value === "types" || !isWhole(view.frame)) return graphOfTypes(view.frame);
    return mode.value === "circuit" ? pruned(graphOfCells(view.frame)) : graphOfCells(view.frame);
  }

  /** @param {number} width @param {boolean} isForFile */
  function draw(width, isForFile) {
    const graph = graphNow();
    const { boxes, height } = layOut(graph, width);
    const chosen = graph.isOfCells ? view.chosen : -1;
    const vertices = [...boxes].map(([id, box]) => filled(drawVertex(box, id === chosen && !isForFile), graph.isOfCells ? { "data-cell": id } : {}, []));
    const [curves, labels] = drawEdges(graph.edges, boxes, chosen);
    return stacked(drawLegend(networkLegend(graph), width), { height, nodes: [curves, ...vertices, labels] });
  }

  const name = () => `network step ${view.frame.step}`;
  const title = () => `the network ${momentOf(view.frame)}. ${note.textContent}`;
  const { picture, buttons, redraw } = figure({ name, title, draw, table: () => tableOfGraph(graphNow()) }, saveButton("DOT", name, () => toDot(graphNow())));
  makeInteractive(picture, "The network", { hit: cellUnder, choose, chooseNext });
  const scroller = html("div", { class: "scrolls" }, picture);

  function show() {
    redraw();
    note.textContent = "";
    if (mode.value === "circuit") note.textContent = "It has only the cells and synapses that can affect an actuator.";
    if (!isWhole(view.frame)) note.textContent = "The cells or synapses are many, so these are their types.";
    const vertex = picture.querySelector(".chosen");
    if (vertex && view.chosen !== shownChoice) {
      const [inner, outer] = [vertex.getBoundingClientRect(), scroller.getBoundingClientRect()];
      if (inner.top < outer.top || inner.bottom > outer.bottom) scroller.scrollTop += inner.top - outer.top - outer.height / 2;
    }
    shownChoice = view.chosen;
  }
  return { element: card("network", "Network", [mode, buttons], scroller, note), show };
}

