// Puts the page together, and keeps its panels on one frame.

function startPlayer() {
  const MILLISECONDS_FOR_FRAME = 90;
  const { frames } = data;
  const last = frames.length - 1;
  const slider = html("input", { id: "slider", type: "range", min: 0, max: last, value: last, "aria-label": "Step" });
  const play = html("button", {}, "Play");
  const moment = html("span", { id: "moment" });
  let selected = frames[last].cells.find(({ type }) => about.substrates[type].role === "neuron")?.id ?? 0;
  let timer = 0;

  /** @type {Controls} */
  const controls = {
    select(id) {
      selected = id;
      show();
    },
    seek(step) {
      const gaps = frames.map((frame) => Math.abs(frame.step - step));
      slider.valueAsNumber = gaps.indexOf(Math.min(...gaps));
      show();
    },
  };
  const panels = [tissuePanel, networkPanel, cellPanel, signalsPanel, genesPanel].map((make) => make(controls));

  function show() {
    const frame = frames[slider.valueAsNumber];
    const when = frame.step < 0 ? "At birth" : `After step ${frame.step.toLocaleString("en")}`;
    moment.textContent = `${when}: ${counted(frame.neurons, "neuron")}, ${counted(frame.synapses, "synapse")}`;
    for (const panel of panels) panel.show({ frame, selected });
  }

  function pause() {
    clearInterval(timer);
    timer = 0;
    play.textContent = "Play";
  }

  slider.oninput = show;
  play.onclick = () => {
    if (timer !== 0) return pause();
    if (slider.valueAsNumber === last) slider.valueAsNumber = 0;
    play.textContent = "Pause";
    show();
    timer = setInterval(() => {
      slider.stepUp();
      show();
      if (slider.valueAsNumber === last) pause();
    }, MILLISECONDS_FOR_FRAME);
  };

  const summary = html("p", { class: "faint" }, about.summary);
  const search = about.search && [
    html("p", { class: "faint" }, about.search.ending),
    searchSection(about.search),
    html("h2", { style: "margin-top:22px;font-size:20px" }, "A life of the champion"),
  ];
  document.title = about.title;
  document.body.append(
    html("h1", {}, about.title),
    ...(search ?? []),
    summary,
    ...about.notes.map((note) => html("p", { class: "note" }, note)),
    html("div", { id: "player", class: "card" }, play, slider, moment),
    html("div", { class: "columns" }, ...panels.slice(0, 3).map((panel) => panel.element)),
    ...panels.slice(3).map((panel) => panel.element),
  );
  show();
}

startPlayer();
