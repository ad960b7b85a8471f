// How numbers become words, places and colours.

// style.css gives these their values in each theme. The hues are Okabe and Ito's, which stay apart with every common
// kind of colour blindness.
const [BLUE, ORANGE, GREEN, PINK, SKY, RED, OLIVE] = ["blue", "orange", "green", "pink", "sky", "red", "olive"].map((name) => `var(--${name})`);
const [INK, FAINT, RULE, GROUND, PAPER] = ["ink", "faint", "rule", "ground", "paper"].map((name) => `var(--${name})`);

/** A colour that moves steadily away from the paper's brightness, so that it reads in grey too. @param {number} share From 0 to 1. */
function heatColour(share) {
  return `var(--heat${Math.round(share * (HEAT_SHADES - 1))})`;
}
const HEAT_SHADES = 12;

/** @param {number} count @param {string} noun @param {string} nouns */
function counted(count, noun, nouns = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;
}

/** A number in few characters: 12,500, 0.25 or 1.217e-6. @param {number} value */
function numeral(value) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-3) return Number(value.toPrecision(4)).toExponential();
  return value.toLocaleString("en", size >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 });
}

/** "a", "a and b", or "a, b, and c". @param {string[]} words */
function listed(words) {
  return new Intl.ListFormat("en").format(words);
}

/** The lowest and highest of any number of values. @param {number[]} values @returns {[number, number]} */
function extentOf(values) {
  return values.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);
}

/**
 * Round numbers from `low` to `high`, at most about `count` of them.
 * @param {number} low @param {number} high @param {number} count @param {number} leastGap 1 gives whole numbers.
 */
function ticks(low, high, count, leastGap = 1e-12) {
  const rough = Math.max(leastGap, (high - low) / count);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / gap);
  return Array.from({ length: Math.floor(high / gap + 1e-9) - first + 1 }, (_, index) => Number(((first + index) * gap).toPrecision(12)));
}

/** The straight line that takes one interval to another. @param {number[]} from @param {number[]} to */
function linear([low, high], [start, end]) {
  return (/** @type {number} */ value) => start + ((end - start) * (value - low)) / (high - low || 1);
}

/** @param {number} value @param {number} low @param {number} high */
function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * The element that costs least, and the first of equals.
 * @template T
 * @param {T[]} elements @param {(element: T) => number} costOf @returns {T | undefined}
 */
function cheapest(elements, costOf) {
  const costs = elements.map(costOf);
  return elements[costs.indexOf(extentOf(costs)[0])];
}

