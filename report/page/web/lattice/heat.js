// The scale of a heat map. It fits the levels that its substrate has in the whole life, so it stays still during play.

/** @typedef {{substrate: number, shareOf: (level: number) => number, draw: (width: number) => Drawing}} HeatScale */

/** Undoes `encodeLevel` in raster.cpp. @param {number} code */
function decodeLevel(code) {
  return code === 0 ? 0 : Number(`${10 + ((code - 1) % 90)}e${Math.floor((code - 1) / 90) - 13}`);
}

/** Whether most of a substrate's last levels would be lost at the foot of a linear scale. @param {number} substrate */
function needsLogarithm(substrate) {
  const levels = unpack(LAST_FRAME.heat[substrate]).filter((code) => code > 0).sort((a, b) => a - b).map(decodeLevel);
  return levels[levels.length >> 1] < levels[levels.length - 1] / 20;
}

/** @param {number} substrate @param {boolean} isLogarithmic @returns {HeatScale} */
function heatScale(substrate, isLogarithmic) {
  const codes = FRAMES.flatMap((frame) => extentOf(frame.heat[substrate].filter((code) => code > 0))).filter(Number.isFinite);
  const [least, most] = codes.length > 0 ? extentOf(codes).map(decodeLevel) : [1, 1];
  const decades = [Math.min(Math.log10(least), Math.log10(most) - 1), Math.log10(most)];
  const shareOf = isLogarithmic ? (/** @type {number} */ level) => linear(decades, [0, 1])(Math.log10(level)) : linear([0, most], [0, 1]);
  const levels = isLogarithmic ? ticks(decades[0], decades[1], 6, 1).map((power) => Number(`1e${power}`)) : ticks(0, most, 6);
  const marks = levels.map((level) => ({ share: shareOf(level), label: numeral(level) }));
  const name = `Level of ${fullNameOf(substrate)}${codes.length > 0 ? "" : ", of which there is never any"}`;
  return { substrate, shareOf, draw: (width) => drawColourScale(name, marks, width) };
}

