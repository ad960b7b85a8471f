// Parts of a page that both models use.

/** @param {string} label @param {string} colour */
function legendEntry(label, colour) {
  return html("span", {}, html("i", { class: "swatch", style: `background:${colour}` }), label);
}

/**
 * Lines of values from 0 to 1, with their legend.
 * @param {{label: string, colour: string, points: number[][]}[]} lines @param {string} unit @param {number} width
 */
function lineChart(lines, unit, width) {
  const [left, right, top, bottom] = [36, width - 24, 10, 210];
  const end = Math.max(1, lines[0].points.at(-1)?.[0] ?? 0);
  const x = (/** @type {number} */ value) => left + ((right - left) * value) / end;
  const y = (/** @type {number} */ value) => bottom - (bottom - top) * value;
  const chart = svg("svg", { viewBox: `0 0 ${width} 250`, "font-size": 12, fill: "#5d6878" });
  for (const level of [0, 0.25, 0.5, 0.75, 1]) {
    chart.append(
      svg("line", { x1: left, x2: right, y1: y(level), y2: y(level), stroke: "#dde2e8" }),
      svg("text", { x: left - 6, y: y(level) + 4, "text-anchor": "end" }, String(level)),
    );
  }
  for (const tick of ticks(0, end, 4))
    chart.append(svg("text", { x: x(tick), y: bottom + 17, "text-anchor": "middle" }, tick.toLocaleString("en")));
  chart.append(svg("text", { x: (left + right) / 2, y: bottom + 35, "text-anchor": "middle" }, unit));
  for (const { colour, points } of lines) {
    const places = points.map(([along, value]) => [x(along), y(value)]);
    chart.append(svg("polyline", { points: places.join(" "), fill: "none", stroke: colour, "stroke-width": 2 }));
    for (const [cx, cy] of places.length < 30 ? places : []) chart.append(svg("circle", { cx, cy, r: 3, fill: colour }));
  }
  return [chart, html("div", { class: "legend" }, ...lines.map(({ label, colour }) => legendEntry(label, colour)))];
}

/** @param {Gene} gene @param {Track} track */
function geneRow({ source, formula, cells, firstStep, lastStep }, track) {
  const pieces = source.split(/(#.*|^(?:let|use|model) .*)/im).map((piece, index) => html("span", { class: index % 2 ? "faint" : "" }, piece));
  const fired = cells === 0 ? "It never fired." : `It fired in ${counted(cells, "cell")}, from step ${firstStep} to ${lastStep}.`;
  const raster = html("canvas", { width: Math.max(1, track.length), height: 1 });
  const brush = /** @type {CanvasRenderingContext2D} */ (raster.getContext("2d"));
  track.forEach((value, bin) => {
    brush.fillStyle = value ? heatColour(0.15 + 0.85 * value) : "#f1f4f7";
    brush.fillRect(bin, 0, 1, 1);
  });
  return html("div", { class: "track", title: `${formula}\n${fired}` }, html("pre", {}, ...pieces), raster);
}

/** A slider over some frames, which starts at the last. @param {number} count @param {(frame: number) => void} draw */
function playerBar(count, draw) {
  const MILLISECONDS_FOR_FRAME = count < 60 ? 250 : 90;
  const last = count - 1;
  const slider = html("input", { id: "slider", type: "range", min: 0, max: last, value: last, "aria-label": "Step" });
  const play = html("button", {}, "Play");
  const moment = html("span", { id: "moment" });
  let timer = 0;

  const show = (frame = slider.valueAsNumber) => draw((slider.valueAsNumber = frame));
  function pause() {
    clearInterval(timer);
    timer = 0;
    play.textContent = "Play";
  }
  slider.oninput = () => show();
  play.onclick = () => {
    if (timer !== 0) return pause();
    if (slider.valueAsNumber === last) show(0);
    play.textContent = "Pause";
    timer = setInterval(() => (slider.valueAsNumber === last ? pause() : show(slider.valueAsNumber + 1)), MILLISECONDS_FOR_FRAME);
  };
  return { element: html("div", { id: "player", class: "card" }, play, slider, moment), moment, show };
}

/** The title, any search, and the summary of a life. @param {{title: string, summary?: string, search?: Search}} page */
function heading({ title, summary, search }) {
  document.title = title;
  const parts = [html("h1", {}, title)];
  if (search) parts.push(html("p", { class: "faint" }, search.ending), searchSection(search));
  if (search && summary) parts.push(html("h2", { class: "part" }, "A life of the champion"));
  return summary ? [...parts, html("p", { class: "faint" }, summary)] : parts;
}
