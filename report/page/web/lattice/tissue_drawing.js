// Draws the hexagonal tissue, in units of a hexagon's radius. Shapes of one colour share a path.

/**
 * @typedef {{scale: number, left: number, top: number, right: number, bottom: number}} Lens Pixels to a unit, and the part that is in view.
 * @typedef {{centre: number[], size: number, type: number, activation: number}} Soma A cell, or a block of sites that has some.
 */

const HEX_WIDTH = Math.sqrt(3);
const TISSUE_EXTENT = [(about.width - 0.5) * HEX_WIDTH, (about.height - 1) * 1.5];
const WHOLE_TISSUE = { left: 0, top: 0, right: Infinity, bottom: Infinity };
/** From this many pixels to a unit, sites and cells have outlines. */
const DETAILED_SCALE = 5;

/** @param {number} x @param {number} y @param {number} stride With one above 1, these are a block's column and row. */
function centreOf(x, y, stride = 1) {
  const inset = (stride - 1) / 2;
  return [((x + (y % 2) / 2) * stride + inset / 2) * HEX_WIDTH, (y * stride + inset) * 1.5];
}

/** @param {number[]} a @param {number[]} b */
function distanceBetween([ax, ay], [bx, by]) {
  return Math.hypot(ax - bx, ay - by);
}

/** The blocks of a raster whose centres are in a rectangle, or just outside it. @param {Omit<Lens, "scale">} rectangle @param {number} stride */
function blocksIn({ left, top, right, bottom }, stride) {
  const [columns, rows] = [about.width, about.height].map((sites) => Math.ceil(sites / stride));
  const blocks = [];
  for (let y = Math.max(0, Math.floor(top / 1.5 / stride) - 1); y < Math.min(rows, bottom / 1.5 / stride + 1); ++y)
    for (let x = Math.max(0, Math.floor(left / HEX_WIDTH / stride) - 1); x < Math.min(columns, right / HEX_WIDTH / stride + 1); ++x)
      blocks.push({ x: x * stride, y: y * stride, index: y * columns + x, centre: centreOf(x, y, stride) });
  return blocks;
}

/** @param {number[]} point @param {number} stride */
function blockAt(point, stride) {
  const [x, y] = point;
  const block = cheapest(blocksIn({ left: x, right: x, top: y, bottom: y }, stride), ({ centre }) => distanceBetween(centre, point));
  return block && distanceBetween(block.centre, point) <= stride ? block : undefined;
}

/** @param {number} code A number of `Frame.occupants`. */
function occupantOf(code) {
  return code === 0 ? undefined : { type: Math.floor(code / 10) - 1, activation: (code % 10) / 9 };
}

/** @param {{centre: number[]}[]} places @param {string} shape It starts from a centre. @param {Attributes} style */
function stamp(places, shape, style) {
  return svg("path", { d: places.map(({ centre: [x, y] }) => `M${x.toFixed(2)} ${y}${shape}`).join(""), ...style });
}

/** @param {number} r */
function hexagon(r) {
  const half = (r * HEX_WIDTH) / 2;
  const [w, h] = [half.toFixed(2), r / 2];
  return `m0-${r}l${w} ${h}v${r}l-${w} ${h}l-${w}-${h}v-${r}z`;
}

/** @param {Frame} frame @param {Lens} lens @param {HeatScale | undefined} heat */
function drawGround(frame, lens, heat) {
  const isDetailed = lens.scale >= DETAILED_SCALE;
  const outline = { stroke: PAPER, "stroke-width": 0.07 };
  const ground = isDetailed
    ? stamp(blocksIn(lens, 1), hexagon(1), { fill: GROUND, ...outline })
    : svg("rect", { x: -1, y: -1, width: TISSUE_EXTENT[0] + 2, height: TISSUE_EXTENT[1] + 2, fill: GROUND });
  if (!heat) return [ground];

  const codes = unpack(frame.heat[heat.substrate]);
  const colourAt = (/** @type {{index: number}} */ { index }) => heatColour(heat.shareOf(decodeLevel(codes[index])));
  const shades = groupBy(blocksIn(lens, about.heatStride).filter(({ index }) => codes[index] > 0), colourAt);
  const paths = [...shades].map(([fill, blocks]) =>
    stamp(blocks, hexagon(about.heatStride), { fill, ...(isDetailed ? outline : { stroke: fill, "stroke-width": 0.7 / lens.scale }) }),
  );
  return [ground, svg("g", { class: "heat" }, ...paths)];
}

/** @param {Frame} frame @param {Lens} lens @returns {Soma[]} */
function somasOf(frame, lens) {
  if (!frame.isSample) return frame.cells.map(({ x, y, type, activation }) => ({ centre: centreOf(x, y), size: 1, type, activation }));
  const codes = unpack(frame.occupants);
  return blocksIn(lens, about.cellStride).flatMap(({ index, centre }) => {
    const occupant = occupantOf(codes[index]);
    return occupant ? [{ centre, size: about.cellStride, ...occupant }] : [];
  });
}

/**
 * A cell's colour fills in as it fires. Over a heat map cells are hollow, and left out where they would still hide it.
 * @param {Frame} frame @param {Lens} lens @param {boolean} isOverHeat
 */
function drawCells(frame, lens, isOverHeat) {
  const isDetailed = lens.scale >= DETAILED_SCALE;
  if (isOverHeat && !isDetailed && frame.isSample) return [];
  const somas = somasOf(frame, lens);
  const looks = groupBy(somas, ({ type, activation }) => 10 * type + Math.round(9 * activation));
  const shapes = [...looks.values()].flatMap((alike) => {
    const [{ type, activation, size }] = alike;
    // A few cells in a large tissue are drawn larger than their sites, so that they can be seen.
    const r = Number(Math.max(size * (isDetailed ? 0.66 : 0.95), somas.length < 400 ? 2.5 / lens.scale : 0).toFixed(2));
    const shape = isNeuron(type) ? `m-${r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0-${2 * r} 0` : `m-${r}-${r}h${2 * r}v${2 * r}h-${2 * r}z`;
    const tint = isDetailed && !about.pattern ? 0.12 + 0.88 * activation : 0.65 + 0.35 * activation;
    const outline = { stroke: isDetailed || isOverHeat ? colourOf(type) : "none", "stroke-width": Math.max(0.14, 1 / lens.scale) };
    const backing = isDetailed && !isOverHeat ? [stamp(alike, shape, { fill: PAPER })] : [];
    return [...backing, stamp(alike, shape, { fill: colourOf(type), "fill-opacity": isOverHeat ? 0 : tint, ...outline })];
  });
  const glyphs = (lens.scale >= 11 ? somas : []).map(({ centre: [x, y], type, activation }) => {
    /** @type {Attributes} */
    const style = isOverHeat ? { ...HALO, "stroke-width": 0.14 } : { fill: activation > 0.6 ? PAPER : INK };
    return drawText(x, y + 0.28, glyphOf(type), "middle", style);
  });
  return [svg("g", { class: "cells", "font-size": 0.8, "font-weight": 600 }, ...shapes, ...glyphs)];
}

/** @param {View} view @param {number} pen The width of a plain line. */
function drawSynapses({ frame, chosen }, pen) {
  const cells = new Map(frame.cells.map((cell) => [cell.id, cell]));
  const group = svg("g", { fill: "none", stroke: INK, "marker-end": "url(#synapse)" }, arrowhead("synapse", INK, 5 * pen));
  for (const [from, to, weight, , x, y] of frame.links) {
    const target = cells.get(to);
    if (!target) continue;
    const isFaint = frame.links.length > 40 && from !== chosen && to !== chosen;
    const width = pen * Math.max(0.3, 1 + Math.log10(weight || 1e-3) / 2);
    const { d } = arc(centreOf(x, y), centreOf(target.x, target.y), 0.12, (_, dx, dy) => 0.7 / Math.hypot(dx, dy));
    group.append(svg("path", { d, "stroke-width": width, opacity: isFaint ? 0.15 : 0.75 }));
  }
  return group;
}

/** @param {Frame} frame @param {number} pen */
function drawCones(frame, pen) {
  const group = svg("g", { class: "cones", "stroke-width": pen, opacity: frame.cones.length > 40 ? 0.35 : 1 });
  for (const [isAxon, homeX, homeY, x, y] of frame.cones) {
    const [[x1, y1], [x2, y2]] = [centreOf(homeX, homeY), centreOf(x, y)];
    const colour = isAxon ? RED : GREEN;
    group.append(
      svg("line", { x1, y1, x2, y2, stroke: colour, "stroke-dasharray": `${isAxon ? 4 * pen : pen} ${1.5 * pen}` }),
      svg("circle", { cx: x2, cy: y2, r: 2.4 * pen, stroke: colour, fill: isAxon ? colour : PAPER }),
    );
  }
  return group;
}

/** The cells that injuries removed in the dozen frames up to this one. @param {Frame} frame */
function recentlyLost(frame) {
  const since = FRAMES[FRAMES.indexOf(frame) - 12]?.step ?? -1;
  return about.injuries.filter(({ step }) => step > since && step <= frame.step).flatMap(({ cells }) => cells);
}

/** @param {Frame} frame @param {number} pen */
function drawLosses(frame, pen) {
  const places = recentlyLost(frame).map(({ x, y }) => ({ centre: centreOf(x, y) }));
  return places.length === 0 ? [] : [stamp(places, "m-.6-.6l1.2 1.2m0-1.2l-1.2 1.2", { class: "lost", stroke: RED, "stroke-width": 2 * pen })];
}

/** @param {View} view @param {Lens} lens */
function drawChoice(view, { scale }) {
  const site = typeof view.chosen === "number" ? chosenCell(view) : view.chosen;
  if (!site) return [];
  const [cx, cy] = centreOf(site.x, site.y);
  return [svg("circle", { class: "ring", cx, cy, r: Math.max(0.92, 6 / scale), fill: "none", stroke: INK, "stroke-width": 1.5 / scale })];
}

