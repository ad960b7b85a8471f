// The hexagonal tissue. A hexagon has a radius of 1, and shapes of one colour share a path.

const HEX_WIDTH = Math.sqrt(3);
const IS_SMALL_TISSUE = Math.max(about.width, about.height) <= 40;

/** @param {number} x @param {number} y */
function centreOf(x, y) {
  return [(x + (y % 2) / 2) * HEX_WIDTH, y * 1.5];
}

/**
 * Paths for the sites of a raster, one for each key.
 * @param {number} stride
 * @param {(site: number) => number} keyAt Below 0 where nothing is drawn.
 * @param {(key: number) => {shape: string, style: Attributes}} look The shape starts from the site's centre.
 */
function rasterPaths(stride, keyAt, look) {
  const columns = Math.ceil(about.width / stride);
  /** @type {Map<number, string[]>} */
  const centres = new Map();
  for (let site = 0; site < columns * Math.ceil(about.height / stride); ++site) {
    const key = keyAt(site);
    if (key < 0) continue;
    const [x, y] = centreOf(site % columns, Math.floor(site / columns));
    if (!centres.has(key)) centres.set(key, []);
    centres.get(key)?.push(`M${x.toFixed(2)} ${y}`);
  }
  const paths = [...centres].map(([key, moves]) => {
    const { shape, style } = look(key);
    return svg("path", { d: moves.join(shape) + shape, ...style });
  });
  return svg("g", { transform: `scale(${stride})` }, ...paths);
}

/** @param {number[] | undefined} heat */
function drawGround(heat) {
  const shape = "m0-1l.866.5v1l-.866.5l-.866-.5v-1z";
  return rasterPaths(about.heatStride, (site) => heat?.[site] ?? 0, (shade) => {
    const fill = shade === 0 ? "#f1f4f7" : heatColour(shade / 99);
    return { shape, style: { fill, stroke: IS_SMALL_TISSUE ? "white" : fill, "stroke-width": 0.07 } };
  });
}

/** A cell's colour fills in as it fires. @param {Frame} frame */
function drawCells(frame) {
  const disc = "m-.66 0a.66.66 0 1 0 1.32 0a.66.66 0 1 0-1.32 0";
  const square = "m-.58-.58h1.16v1.16h-1.16z";
  const keyAt = (/** @type {number} */ site) => frame.types[site] * 10 + frame.activations[site];
  return rasterPaths(about.cellStride, keyAt, (key) => {
    const type = Math.floor(key / 10);
    const colour = colourOf(type);
    const tint = IS_SMALL_TISSUE ? 0.12 + (0.88 * (key % 10)) / 9 : 0.55 + (0.45 * (key % 10)) / 9;
    const channels = [1, 3, 5].map((at) => Math.round(255 - tint * (255 - parseInt(colour.slice(at, at + 2), 16))));
    const fill = `rgb(${channels})`;
    const style = { fill, stroke: IS_SMALL_TISSUE ? colour : fill, "stroke-width": IS_SMALL_TISSUE ? 0.14 : 0.45 };
    return { shape: about.substrates[type].role === "neuron" ? disc : square, style };
  });
}

/** @param {Frame} frame */
function drawGlyphs(frame) {
  const glyphs = svg("g", { "font-size": 0.72, "font-family": "sans-serif", "font-weight": 600, "text-anchor": "middle" });
  frame.types.forEach((type, site) => {
    if (type < 0) return;
    const [x, y] = centreOf(site % about.width, Math.floor(site / about.width));
    glyphs.append(svg("text", { x, y: y + 0.26, fill: frame.activations[site] > 5 ? "white" : INK }, glyphOf(type)));
  });
  return glyphs;
}

/** @param {View} view @param {number} pen The width of a plain line. */
function drawSynapses({ frame, selected }, pen) {
  const cells = new Map(frame.cells.map((cell) => [cell.id, cell]));
  const group = svg("g", { fill: "none", stroke: INK, "marker-end": "url(#synapse)" }, arrowhead("synapse", INK));
  for (const [from, to, weight, , x, y] of frame.links) {
    const target = cells.get(to);
    if (!target) continue;
    const isFaint = frame.links.length > 40 && from !== selected && to !== selected;
    const width = pen * Math.max(0.3, 1 + Math.log10(weight || 1e-3) / 2);
    const { d } = arc(centreOf(x, y), centreOf(target.x, target.y), 0.7, 0.12);
    group.append(svg("path", { d, "stroke-width": width, opacity: isFaint ? 0.2 : 0.75 }));
  }
  return group;
}

/** @param {Frame} frame @param {number} pen */
function drawCones(frame, pen) {
  const group = svg("g", { "stroke-width": pen, opacity: frame.cones.length > 40 ? 0.35 : 1 });
  for (const [isAxon, homeX, homeY, x, y] of frame.cones) {
    const [[x1, y1], [x2, y2]] = [centreOf(homeX, homeY), centreOf(x, y)];
    const colour = isAxon ? RED : GREEN;
    group.append(
      svg("line", { x1, y1, x2, y2, stroke: colour, "stroke-dasharray": `${isAxon ? 4 * pen : pen} ${1.5 * pen}` }),
      svg("circle", { cx: x2, cy: y2, r: 2.4 * pen, stroke: colour, fill: isAxon ? colour : "white" }),
    );
  }
  return group;
}

/** @param {Frame} frame @param {boolean} hasHeat */
function tissueLegend(frame, hasHeat) {
  const types = [...new Set([...frame.types, ...frame.cells.map((cell) => cell.type)])].filter((type) => type >= 0);
  const entries = types.sort((a, b) => a - b).slice(0, 24).map((type) => {
    const shape = about.substrates[type].role === "neuron" ? "swatch" : "swatch square";
    return html("span", {}, html("i", { class: shape, style: `background:${colourOf(type)}` }), fullNameOf(type));
  });
  const ramp = `background:linear-gradient(to right,${HEAT_RAMP.map((channels) => `rgb(${channels})`)})`;
  if (hasHeat) entries.push(html("span", {}, "0.0001", html("i", { class: "swatch ramp", style: ramp }), "1"));
  const sampled = about.heatStride > 1 || isSampled(frame) ? " This tissue is large, so a sample is drawn." : "";
  const key = `A cell darkens as it fires. Axons' cones are solid, and dendrites' hollow.${sampled}`;
  return [...entries, html("span", { class: "faint" }, key)];
}

/** @param {Controls} controls @returns {Panel} */
function tissuePanel(controls) {
  const margin = 1.2 * about.heatStride;
  const [right, bottom] = [about.width * HEX_WIDTH - HEX_WIDTH / 2, (about.height - 1) * 1.5];
  const picture = svg("svg", { viewBox: `${-margin} ${-margin} ${right + 2 * margin} ${bottom + 2 * margin}` });
  const pen = Math.max(0.09, Math.max(right, bottom) / 600);
  const legend = html("div", { class: "legend" });
  const options = data.frames[0].heat.map((_, index) => html("option", { value: index }, fullNameOf(index)));
  const heat = html("select", { id: "heat", "aria-label": "Heat map" }, html("option", { value: -1 }, "no heat map"), ...options);
  const [cells, synapses, cones] = [true, IS_SMALL_TISSUE, IS_SMALL_TISSUE].map((checked) =>
    Object.assign(html("input", { type: "checkbox" }), { checked }),
  );

  /** @type {View} */
  let current;
  /** @param {View} view */
  function show(view) {
    const { frame, selected } = (current = view);
    picture.replaceChildren(drawGround(frame.heat[Number(heat.value)]));
    if (cones.checked && IS_SMALL_TISSUE) picture.append(drawCones(frame, pen));
    if (cells.checked) picture.append(drawCells(frame), ...(IS_SMALL_TISSUE ? [drawGlyphs(frame)] : []));
    if (cones.checked && !IS_SMALL_TISSUE) picture.append(drawCones(frame, pen));
    if (synapses.checked) picture.append(drawSynapses(view, pen));
    for (const cell of frame.cells.filter(({ id }) => id === selected)) {
      const [cx, cy] = centreOf(cell.x, cell.y);
      picture.append(svg("circle", { class: "ring", cx, cy, r: 10 * pen, fill: "none", stroke: INK, "stroke-width": pen }));
    }
    legend.replaceChildren(...tissueLegend(frame, heat.value !== "-1"));
  }

  picture.onclick = (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM()?.inverse());
    const distance = (/** @type {Cell} */ cell) => {
      const [x, y] = centreOf(cell.x, cell.y);
      return Math.hypot(x - point.x, y - point.y);
    };
    const [nearest] = [...current.frame.cells].sort((a, b) => distance(a) - distance(b));
    if (nearest) controls.select(nearest.id);
  };
  for (const input of [cells, synapses, cones]) input.onchange = () => show(current);
  heat.onchange = () => {
    if (!IS_SMALL_TISSUE) cells.checked = heat.value === "-1"; // They would hide it.
    show(current);
  };

  const save = exportButton("Save SVG", "frame.svg", () => {
    const copy = /** @type {SVGSVGElement} */ (picture.cloneNode(true));
    copy.querySelector(".ring")?.remove();
    return new XMLSerializer().serializeToString(copy);
  });
  const boxes = Object.entries({ cells, synapses, cones }).map(([name, box]) => html("label", {}, box, name));
  return { element: card("tissue", "Tissue", [heat, ...boxes, save], picture, legend), show };
}
