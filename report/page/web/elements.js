// Ways to make elements. Text only ever becomes text nodes.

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

/** A paragraph in small print. @param {string} text */
function caption(text = "") {
  return html("p", { class: "small" }, text);
}

/** @param {string} label @param {string} purpose What it does, in words. @param {() => void} action */
function button(label, purpose, action) {
  return Object.assign(html("button", { title: purpose, "aria-label": purpose }, label), { onclick: action });
}

/** @param {string} name @param {boolean} checked @param {() => void} onchange */
function checkbox(name, checked, onchange) {
  const box = Object.assign(html("input", { type: "checkbox", name }), { checked, onchange });
  return { box, label: html("label", {}, box, name) };
}

/** @typedef {[value: string | number, label: string]} Choice */

/** @param {string} id @param {string} purpose @param {Choice[]} choices @param {() => void} onchange */
function menu(id, purpose, choices, onchange) {
  const select = Object.assign(html("select", { id, "aria-label": purpose, title: purpose }), { onchange });
  setChoices(select, choices);
  return select;
}

/** Leaves the options alone where they are the same, so that a menu can be used while a life plays. @param {HTMLSelectElement} select @param {Choice[]} choices */
function setChoices(select, choices) {
  const key = JSON.stringify(choices);
  if (select.dataset.choices === key) return;
  select.dataset.choices = key;
  select.replaceChildren(...choices.map(([value, label]) => html("option", { value }, label)));
}

