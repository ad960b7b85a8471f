// The panel of a control task, in step with the tissue.

/** Gives a pole task's sensors and actuator the names that they lack. @param {Scene} scene */
function namePorts({ sensors = [] }) {
  const names = new Map([...sensors.map((name, index) => /** @type {const} */ ([`spt${index}`, name])), ["apt0", "force"]]);
  const rename = (/** @type {string} */ name) => (sensors.length > 0 && names.get(name)) || name;
  for (const substrate of about.substrates) substrate.name = rename(substrate.name);
  about.sensors = about.sensors.map(rename);
  about.actuators = about.actuators.map(rename);
}

/** @param {Scene} scene @param {Episode} episode */
function describeState(scene, { number, actions, state }) {
  const measures = Object.entries(scene.measure(state)).map(([key, value]) => {
    const [name, unit = ""] = key.split(",");
    return `${name} ${value.toFixed(unit === "°" ? 1 : 3)}${unit}`;
  });
  return `${ENDINGS.length > 1 ? `Episode ${number + 1}, action` : "Action"} ${numeral(actions)}: ${measures.join(", ")}`;
}

/** @param {Scene} scene @param {Episode | undefined} ending */
function describeEnding(scene, ending) {
  if (!ending) return "The life ended before this episode did.";
  const actions = counted(ending.actions, "action");
  const event = ending.terminated && scene.termination ? `${scene.termination(ending.state)} after ${actions}` : `the episode ran its ${actions}`;
  return `T${event.slice(1)}, with a return of ${numeral(ending.totalReward)}.`;
}

/** @param {Controls} controls @param {Scene} scene @returns {Panel} */
function taskPanel({ view }, scene) {
  const episodeOf = (/** @type {Frame} */ frame) => /** @type {Episode} */ (frame.episode);
  const readout = html("p", { class: "small readout" });
  const ending = html("p", { id: "ending" });
  const { picture, buttons, redraw } = figure({
    name: () => `${about.task} step ${view.frame.step}`,
    title: () => `${about.task}, ${momentOf(view.frame)}. ${readout.textContent}`,
    draw: (width) => ({ height: SCENE_HEIGHT, nodes: scene.draw(episodeOf(view.frame), width) }),
    table: () => [
      ["step", "episode", ...Object.keys(scene.measure(episodeOf(LAST_FRAME).state))],
      ...FRAMES.map((frame) => [frame.step, episodeOf(frame).number + 1, ...Object.values(scene.measure(episodeOf(frame).state))]),
    ],
  });
  function show() {
    redraw();
    readout.textContent = describeState(scene, episodeOf(view.frame));
    ending.textContent = describeEnding(scene, ENDINGS[episodeOf(view.frame).number]);
  }
  return { element: card("task", `Task: ${about.task}`, [buttons], picture, readout, ending), show };
}

