// Puts a lattice organism's page together, and keeps its panels on one frame.

/** Growth is played slowly, since it takes so few steps. */
function frameDurations() {
  const [SLOW, QUICK, MOST_SLOW_FRAMES] = [300, 60, 40];
  const early = FRAMES.slice(0, MOST_SLOW_FRAMES);
  const grown = early.findLastIndex(({ neurons, synapses }, index) => neurons !== early[index - 1]?.neurons || synapses !== early[index - 1].synapses);
  return FRAMES.map((_, index) => (index <= grown ? SLOW : QUICK));
}

/** @param {Injury} injury @param {Controls} controls */
function injuryNote({ step, neurons, cells }, { seek }) {
  const victims = neurons > 0 && neurons <= 4 && cells.length === neurons ? `: ${listed(cells.map((cell) => `${nameOfCell(cell)} at (${cell.x}, ${cell.y})`))}` : "";
  const after = FRAMES.find((frame) => frame.step >= step) ?? LAST_FRAME;
  const show = button("Show", `Go to step ${step}`, () => seek(after.step));
  return html("p", { class: "note injury" }, `The injury in step ${numeral(step)} removed ${counted(neurons, "neuron")}${victims}. `, show);
}

function startLife() {
  const MOST_INJURY_NOTES = 5;
  /** @type {View} */
  const view = { frame: LAST_FRAME, chosen: mostChangedLink()?.[1] ?? LAST_FRAME.cells.find(({ type }) => isNeuron(type))?.id ?? 0 };
  const player = playerBar(frameDurations(), (index) => {
    const frame = (view.frame = FRAMES[index]);
    for (const panel of [...cards, ...charts]) panel.show();
    return `${momentOf(frame).replace("a", "A")}: ${counted(frame.neurons, "neuron")}, ${counted(frame.synapses, "synapse")}`;
  });

  /** @type {Controls} */
  const controls = {
    view,
    choose(chosen) {
      view.chosen = chosen;
      player.show();
    },
    chooseNext: (offset) => controls.choose(idAfter(view.frame.cells.map(({ id }) => id), view.chosen, offset) ?? view.chosen),
    seek: (step) => player.goTo(cheapest([...FRAMES.keys()], (index) => Math.abs(FRAMES[index].step - step)) ?? 0),
  };
  const scene = SCENES[about.task];
  if (scene) namePorts(scene);
  const cards = [tissuePanel, cellPanel, networkPanel, historyPanel].map((make) => make(controls));
  if (scene) cards.unshift(taskPanel(controls, scene));
  if (about.pattern) cards.unshift(patternPanel(controls));
  const charts = [signalsPanel, genesPanel].map((make) => make(controls));

  const loaded = series.firstStep > 0 ? [`This life was loaded from a file, and goes on from step ${numeral(series.firstStep)}.`] : [];
  showPage(
    about,
    ...[...loaded, ...about.notes].map((note) => html("p", { class: "note" }, note)),
    ...about.injuries.slice(0, MOST_INJURY_NOTES).map((injury) => injuryNote(injury, controls)),
    player.element,
    cardRow(...cards.map(({ element }) => element)),
    ...charts.map(({ element }) => element),
  );
  player.show();
}

startLife();
