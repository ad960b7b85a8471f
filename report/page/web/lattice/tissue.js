// The panel of the tissue: its layers, its zoom, and what the pointer is on.

/** Which part of the tissue is in view, for a picture of any width. */
class Camera {
  static TALLEST = 400;
  /** How many times larger than when all of it fits. */
  zoom = 1;
  centre = TISSUE_EXTENT.map((length) => length / 2);

  /** @param {number} width @returns {Lens & {height: number}} */
  lensFor(width) {
    const whole = TISSUE_EXTENT.map((length) => length + 2.4);
    const fit = Math.min(width / whole[0], Camera.TALLEST / whole[1]);
    const scale = fit * this.zoom;
    const height = Math.min(Camera.TALLEST, whole[1] * scale);
    const [[left, right], [top, bottom]] = [width, height].map((pixels, axis) => {
      const [half, middle] = [pixels / scale / 2, TISSUE_EXTENT[axis] / 2];
      const slack = Math.max(0, whole[axis] / 2 - half);
      const centre = clamp(this.centre[axis], middle - slack, middle + slack);
      return [centre - half, centre + half];
    });
    return { scale, left, right, top, bottom, height };
  }

  /** @param {number} width @param {number} dx In pixels. @param {number} dy */
  pan(width, dx, dy) {
    const { scale, left, right, top, bottom } = this.lensFor(width);
    this.centre = [(left + right) / 2 - dx / scale, (top + bottom) / 2 - dy / scale];
  }

  /** @param {number} width @param {number} factor @param {number[]} [toward] */
  magnify(width, factor, toward = this.centre) {
    const LARGEST_SCALE = 40;
    this.zoom = Math.max(1, this.zoom * Math.min(factor, LARGEST_SCALE / this.lensFor(width).scale));
    this.centre = toward;
  }
}

/** @param {Frame} frame @param {{synapses: boolean, cones: boolean}} layers @returns {LegendEntry[]} */
function tissueLegend(frame, { synapses, cones }) {
  const types = new Set(frame.occupants.flatMap((code) => (code > 0 ? (occupantOf(code)?.type ?? []) : [])));
  const roles = groupBy([...types].sort((a, b) => a - b), (type) => about.substrates[type].role);
  return [
    ...(roles.get("neuron") ?? []).slice(0, 24).map((type) => ({ label: fullNameOf(type), colour: colourOf(type) })),
    ...shownEntries([
      [roles.has("sensor") || roles.has("actuator"), { label: "sensor (S), actuator (A)", colour: FAINT, shape: "square" }],
      [synapses && frame.links.length > 0, { label: "synapse", colour: INK, shape: "line" }],
      [cones && frame.cones.some(([isAxon]) => isAxon), { label: "axon's cone", colour: RED, shape: "line" }],
      [cones && frame.cones.some(([isAxon]) => !isAxon), { label: "dendrite's cone", colour: GREEN, shape: "line" }],
      [recentlyLost(frame).length > 0, { label: "✕ lost to an injury", colour: PAPER }],
    ]),
  ];
}

/** The cell at a point, or one that is within reach of it. @param {Frame} frame @param {number[]} point @param {number} reach @returns {Chosen | undefined} */
function cellAt(frame, point, reach) {
  const block = blockAt(point, about.cellStride);
  const occupant = block && occupantOf(unpack(frame.occupants)[block.index]);
  if (frame.isSample && block && occupant)
    return frame.cells.find(({ x, y }) => x === block.x && y === block.y)?.id ?? { x: block.x, y: block.y, type: occupant.type };
  const distance = (/** @type {Cell} */ { x, y }) => distanceBetween(centreOf(x, y), point);
  const nearest = cheapest(frame.cells, distance);
  return nearest && distance(nearest) <= reach ? nearest.id : undefined;
}

/** @param {Frame} frame @param {number[]} point @param {HeatScale | undefined} heat */
function describeSite(frame, point, heat) {
  const [site, block] = [blockAt(point, about.cellStride), blockAt(point, about.heatStride)];
  if (!site || !block) return "";
  const occupant = occupantOf(unpack(frame.occupants)[site.index]);
  const level = heat ? `; ${about.substrates[heat.substrate].name} is ${numeral(decodeLevel(unpack(frame.heat[heat.substrate])[block.index]))}` : "";
  return `(${site.x}, ${site.y}): ${occupant ? fullNameOf(occupant.type) : "no cell"}${level}`;
}

/** The heat map's level at each site, or with none, each cell. @param {Frame} frame @param {HeatScale | undefined} heat @returns {Table} */
function tableOfTissue(frame, heat) {
  if (heat) {
    const codes = unpack(frame.heat[heat.substrate]);
    return [["x", "y", about.substrates[heat.substrate].name], ...blocksIn(WHOLE_TISSUE, about.heatStride).map(({ x, y, index }) => [x, y, decodeLevel(codes[index])])];
  }
  const codes = unpack(frame.occupants);
  const cells = frame.isSample ? blocksIn(WHOLE_TISSUE, about.cellStride).map(({ x, y, index }) => ({ x, y, type: occupantOf(codes[index])?.type })) : frame.cells;
  return [["x", "y", "type"], ...cells.flatMap(({ x, y, type }) => (type === undefined ? [] : [[x, y, about.substrates[type].name]]))];
}

/** @param {Controls} controls @returns {Panel} */
function tissuePanel({ view, choose, chooseNext }) {
  const camera = new Camera();
  const readout = html("p", { class: "small readout" });
  const [cells, synapses, cones] = [
    checkbox("cells", true, show),
    checkbox("synapses", !LAST_FRAME.isSample, show),
    checkbox("cones", !LAST_FRAME.isSample, show),
  ];
  /** @type {Choice[]} */
  const substrates = LAST_FRAME.heat.map((_, index) => [index, fullNameOf(index)]);
  const heatMenu = menu("heat", "Heat map", [["", "no heat map"], ...substrates], () => {
    logarithmic.box.checked = heatMenu.value !== "" && needsLogarithm(Number(heatMenu.value));
    changeHeat();
  });
  const logarithmic = checkbox("log scale", false, changeHeat);
  logarithmic.label.hidden = true;
  /** @type {HeatScale | undefined} */
  let heat;
  /** @type {number[] | undefined} */
  let pointer;

  function changeHeat() {
    heat = heatMenu.value === "" ? undefined : heatScale(Number(heatMenu.value), logarithmic.box.checked);
    logarithmic.label.hidden = !heat;
    show();
  }

  /** @param {number} width @param {boolean} isForFile */
  function draw(width, isForFile) {
    const { frame } = view;
    const lens = camera.lensFor(width);
    const pen = clamp(0.09 * lens.scale, 0.8, 1.8) / lens.scale;
    const layers = svg(
      "g",
      { class: "sites", transform: `scale(${lens.scale}) translate(${-lens.left} ${-lens.top})` },
      ...drawGround(frame, lens, heat),
      ...(cones.box.checked ? [drawCones(frame, pen)] : []),
      ...(synapses.box.checked ? [drawSynapses(view, pen)] : []),
      ...(cells.box.checked ? drawCells(frame, lens, heat !== undefined) : []),
      ...drawLosses(frame, pen),
      ...(isForFile ? [] : drawChoice(view, lens)),
    );
    const legend = drawLegend(tissueLegend(frame, { synapses: synapses.box.checked, cones: cones.box.checked }), width);
    return stacked({ height: lens.height, nodes: [svg("svg", { width, height: lens.height }, layers)] }, ...(heat ? [heat.draw(width)] : []), legend);
  }

  const { picture, buttons, redraw } = figure({
    name: () => `tissue ${heat ? about.substrates[heat.substrate].name : ""} step ${view.frame.step}`,
    title: () => `the tissue of ${about.width} x ${about.height} sites, ${momentOf(view.frame)}. A cell's colour fills in as it fires.`,
    draw,
    table: () => tableOfTissue(view.frame, heat),
  });

  /** A point of the picture, in the tissue's units. @param {number[]} point */
  function toTissue([x, y]) {
    const { scale, left, top, height } = camera.lensFor(picture.clientWidth);
    return y <= height ? [left + x / scale, top + y / scale] : undefined;
  }
  function showReadout() {
    const stride = heat ? about.heatStride : view.frame.isSample ? about.cellStride : 1;
    const hint = stride > 1 ? `A hexagon has the highest of ${stride} x ${stride} sites.` : "A cell's colour fills in as it fires.";
    const point = pointer && toTissue(pointer);
    readout.textContent = (point && describeSite(view.frame, point, heat)) || hint;
  }
  function show() {
    redraw();
    showReadout();
    picture.classList.toggle("movable", camera.zoom > 1);
  }
  /** It closes in on the chosen cell at first, and later on the middle of the view. @param {number} factor */
  function magnify(factor) {
    const site = typeof view.chosen === "number" ? chosenCell(view) : view.chosen;
    camera.magnify(picture.clientWidth, factor, site && camera.zoom === 1 ? centreOf(site.x, site.y) : undefined);
    show();
  }

  makeInteractive(picture, "The tissue", {
    hit(event) {
      const point = toTissue(pointIn(picture, event));
      return point && cellAt(view.frame, point, Math.max(1, 10 / camera.lensFor(picture.clientWidth).scale));
    },
    choose,
    chooseNext,
    move(dx, dy) {
      camera.pan(picture.clientWidth, dx, dy);
      show();
    },
  });
  onHover(picture, (point) => {
    pointer = point;
    showReadout();
  });
  picture.onwheel = (event) => {
    if (!event.ctrlKey) return; // A pinch comes with it too. The plain wheel scrolls the page.
    event.preventDefault();
    magnify(event.deltaY < 0 ? 1.25 : 0.8);
  };

  const zoom = html("span", { class: "group" }, button("−", "Zoom out", () => magnify(0.5)), button("+", "Zoom in", () => magnify(2)));
  const layers = html("div", { class: "bar" }, cells.label, synapses.label, cones.label, logarithmic.label);
  return { element: card("tissue", "Tissue", [heatMenu, zoom, buttons], picture, layers, readout), show };
}

