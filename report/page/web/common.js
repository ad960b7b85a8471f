"use strict";
// What every page has: its data, the colours, and ways to make elements. Text only ever becomes text nodes.

function readData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "");
}

// Okabe and Ito's colours, which stay apart with every common kind of colour blindness.
const [BLUE, ORANGE, GREEN, PINK, SKY, RED] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
const INK = "#1c2430";
/** It darkens steadily, so it reads in grey too. */
const HEAT_RAMP = [[255, 250, 220], [190, 228, 180], [80, 185, 195], [35, 105, 175], [15, 35, 100]];

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {(Node | string)[]} children
 */
function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {(Node | string)[]} children
 */
function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id @param {string} title @param {Node[]} tools @param {Node[]} content */
function card(id, title, tools, ...content) {
  return html("section", { id, class: "card" }, html("div", { class: "bar" }, html("h2", {}, title), ...tools), ...content);
}

/** @param {string} label @param {string} fileName @param {() => string} content */
function exportButton(label, fileName, content) {
  const button = html("button", {}, label);
  button.onclick = () => {
    const link = html("a", { href: URL.createObjectURL(new Blob([content()])), download: fileName });
    link.click();
    URL.revokeObjectURL(link.href);
  };
  return button;
}

/** @param {number} share From 0 to 1. */
function heatColour(share) {
  const position = share * (HEAT_RAMP.length - 1);
  const index = Math.min(Math.floor(position), HEAT_RAMP.length - 2);
  const blend = HEAT_RAMP[index].map((low, i) => Math.round(low + (HEAT_RAMP[index + 1][i] - low) * (position - index)));
  return `rgb(${blend})`;
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Round numbers from `low` to `high`, about `count` of them. @param {number} low @param {number} high @param {number} count */
function ticks(low, high, count) {
  const rough = Math.max(1, (high - low) / count);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / gap);
  return Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, index) => (first + index) * gap);
}
