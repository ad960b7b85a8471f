// Puts a lattice organism's page together, and keeps its panels on one frame.

function startPlayer() {
  const { frames } = data;
  let selected = frames[frames.length - 1].cells.find(({ type }) => about.substrates[type].role === "neuron")?.id ?? 0;

  const { element, moment, show } = playerBar(frames.length, (index) => {
    const frame = frames[index];
    const when = frame.step < 0 ? "At birth" : `After step ${frame.step.toLocaleString("en")}`;
    moment.textContent = `${when}: ${counted(frame.neurons, "neuron")}, ${counted(frame.synapses, "synapse")}`;
    for (const panel of panels) panel.show({ frame, selected });
  });

  /** @type {Controls} */
  const controls = {
    select(id) {
      selected = id;
      show();
    },
    seek(step) {
      const gaps = frames.map((frame) => Math.abs(frame.step - step));
      show(gaps.indexOf(Math.min(...gaps)));
    },
  };
  const panels = [tissuePanel, networkPanel, cellPanel, signalsPanel, genesPanel].map((make) => make(controls));

  document.body.append(
    ...heading(about),
    ...about.notes.map((note) => html("p", { class: "note" }, note)),
    element,
    html("div", { class: "columns" }, ...panels.slice(0, 3).map((panel) => panel.element)),
    ...panels.slice(3).map((panel) => panel.element),
  );
  show();
}

startPlayer();
