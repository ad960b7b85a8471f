// Pictures of the built-in control tasks. A state has the variables that runtime/tasks/*_dynamics.hpp describe.

/**
 * @typedef {object} Scene
 * @property {(episode: Episode, width: number) => SVGElement[]} draw It has `SCENE_HEIGHT`.
 * @property {(state: number[]) => Record<string, number>} measure By name, with any unit after a comma.
 * @property {(state: number[]) => string} [termination] What happened in an episode that terminated in this state.
 * @property {string[]} [sensors] Names for those that the task leaves unnamed.
 */

const SCENE_HEIGHT = 300;

/** @param {number} radians */
function degrees(radians) {
  return (Math.atan2(Math.sin(radians), Math.cos(radians)) * 180) / Math.PI;
}

/** @param {number[]} from @param {number} length @param {number} angle Clockwise from straight up. @param {string} colour */
function drawPole([x, y], length, angle, colour) {
  const tip = [x + length * Math.sin(angle), y - length * Math.cos(angle)];
  const rod = svg("path", { class: "pole", d: `M${x} ${y}L${tip}`, stroke: colour, "stroke-width": 7, "stroke-linecap": "round" });
  return { tip, nodes: [rod, svg("circle", { cx: x, cy: y, r: 3, fill: INK })] };
}

/** @param {number} x @param {number} y @param {number} push From -1 to 1. @param {string} name */
function drawPush(x, y, push, name) {
  if (!push) return [];
  const arrow = svg("path", { d: `M${x} ${y}h${46 * push}`, stroke: RED, "stroke-width": 2, "marker-end": "url(#push)" });
  return [arrowhead("push", RED, 9), arrow, drawText(x, y + 18, name, "middle", { fill: RED })];
}

/** -1, 0 or 1, for the first of three outputs that is the highest. @param {number[]} outputs */
function directionOf(outputs) {
  return outputs.length === 0 ? 0 : outputs.indexOf(Math.max(...outputs)) - 1;
}

/** @param {{name: string, length: number}[]} poles In metres. @param {number} fallen In degrees. @param {(output: number) => number} pushOf @returns {Omit<Scene, "sensors">} */
function cartScene(poles, fallen, pushOf) {
  const HALF_TRACK = 2.4;
  const anglesOf = (/** @type {number[]} */ state) => poles.map((_, index) => state[2 + 2 * index]);
  return {
    draw({ state, outputs }, width) {
      // Poles are drawn to a larger scale than the track, on which the short one would be a dot.
      const [POLE_SCALE, ground] = [170, SCENE_HEIGHT - 70];
      const x = linear([-HALF_TRACK, HALF_TRACK], [40, width - 40]);
      const cart = x(state[0]);
      const rods = poles.flatMap(({ length }, index) => {
        const hinge = [cart + 26 * (index - (poles.length - 1) / 2), ground - 22];
        return drawPole(hinge, POLE_SCALE * length, anglesOf(state)[index], [BLUE, ORANGE][index]).nodes;
      });
      return [
        svg("path", { d: `M${x(-HALF_TRACK)} ${ground - 12}v12H${x(HALF_TRACK)}v-12`, fill: "none", stroke: FAINT, "stroke-width": 2 }),
        ...[-HALF_TRACK, 0, HALF_TRACK].map((place) => drawText(x(place), ground + 16, `${place} m`, "middle", { fill: FAINT })),
        svg("rect", { x: cart - 28, y: ground - 22, width: 56, height: 20, rx: 4, fill: "var(--grey)" }),
        ...rods,
        ...drawPush(cart, ground + 34, outputs.length > 0 ? pushOf(outputs[0]) : 0, "force"),
      ];
    },
    measure: (state) => ({ "cart, m": state[0], ...Object.fromEntries(poles.map(({ name }, index) => [`${name},°`, degrees(anglesOf(state)[index])])) }),
    termination(state) {
      const down = poles.filter((_, index) => Math.abs(degrees(anglesOf(state)[index])) > fallen).map(({ name }) => `the ${name}`);
      return down.length > 0 ? `${listed(down)} fell past ${fallen}°` : `the cart ran off the ${state[0] < 0 ? "left" : "right"} end of the track`;
    },
  };
}

const DOUBLE_POLE = cartScene([{ name: "long pole", length: 1 }, { name: "short pole", length: 0.1 }], 36, (output) => 2 * output - 1);

/** By the task's name. @type {Record<string, Scene | undefined>} */
const SCENES = {
  "cart-pole": { ...cartScene([{ name: "pole", length: 1 }], 12, (output) => (output > 0.5 ? 1 : -1)), sensors: ["position", "velocity", "angle", "spin"] },
  "double-pole": { ...DOUBLE_POLE, sensors: ["position", "velocity", "long_angle", "long_spin", "short_angle", "short_spin"] },
  "double-pole-standard": DOUBLE_POLE,
  "double-pole-blind": DOUBLE_POLE,
  pendulum: {
    draw: ({ state: [angle], outputs }, width) => [
      svg("path", { d: `M${width / 2} 8v122`, stroke: FAINT, "stroke-dasharray": "4 4" }),
      ...drawPole([width / 2, 130], 110, angle, BLUE).nodes,
      ...drawPush(width / 2, SCENE_HEIGHT - 30, 2 * (outputs[0] ?? 0.5) - 1, "torque"),
    ],
    measure: ([angle, spin]) => ({ "angle from upright,°": degrees(angle), "spin, rad/s": spin }),
  },
  acrobot: {
    draw({ state: [upper, lower], outputs }, width) {
      const [LINK, pivot] = [62, 134];
      const arm = drawPole([width / 2, pivot], LINK, Math.PI - upper, BLUE);
      return [
        svg("path", { d: `M20 ${pivot - LINK}H${width - 20}`, stroke: GREEN, "stroke-dasharray": "4 4" }),
        drawText(20, pivot - LINK - 5, "goal", "start", { fill: GREEN }),
        ...arm.nodes,
        ...drawPole(arm.tip, LINK, Math.PI - upper - lower, ORANGE).nodes,
        ...drawPush(width / 2, SCENE_HEIGHT - 24, directionOf(outputs), "torque"),
      ];
    },
    measure: ([upper, lower]) => ({ "upper arm,°": degrees(upper), "lower arm,°": degrees(lower) }),
    termination: () => "the tip swung above the goal",
  },
  "mountain-car": {
    draw({ state: [position], outputs }, width) {
      const [x, y] = [linear([-1.2, 0.6], [20, width - 20]), linear([-1, 1], [SCENE_HEIGHT - 60, 50])];
      const at = (/** @type {number} */ place) => [x(place), y(Math.sin(3 * place))];
      const [here, ahead, flag] = [position, position + 0.01, 0.5].map(at);
      const slope = degrees(Math.atan2(ahead[1] - here[1], ahead[0] - here[0]));
      return [
        svg("polyline", { points: ticks(-1.2, 0.6, 100).map(at).join(" "), fill: "none", stroke: FAINT, "stroke-width": 2 }),
        svg("path", { d: `M${flag}v-36l18 7l-18 7`, fill: GREEN, stroke: GREEN, "stroke-width": 2 }),
        svg("rect", { class: "car", x: -18, y: -17, width: 36, height: 15, rx: 5, fill: BLUE, transform: `translate(${here}) rotate(${slope})` }),
        ...drawPush(width / 2, SCENE_HEIGHT - 30, directionOf(outputs), "engine"),
      ];
    },
    measure: ([position, velocity]) => ({ position, velocity }),
    termination: () => "the car reached the flag",
  },
};

