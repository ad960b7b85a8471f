// An embryo's growth, in a box that can be turned.

const BOX_SIDE = 16;

/** Where points of the box fall in a picture, in perspective. @param {number} turn @param {number} tilt @param {number} width @param {number} height */
function projection(turn, tilt, width, height) {
  return (/** @type {number[]} */ point) => {
    const [x, y, z] = point.map((coordinate) => coordinate - BOX_SIDE / 2);
    const [across, away] = [x * Math.cos(turn) - y * Math.sin(turn), x * Math.sin(turn) + y * Math.cos(turn)];
    const depth = away * Math.cos(tilt) - z * Math.sin(tilt);
    const scale = ((60 / (60 + depth)) * Math.min(width, height)) / 27;
    return { x: width / 2 + across * scale, y: height / 2 - (z * Math.cos(tilt) + away * Math.sin(tilt)) * scale, depth, scale };
  };
}

/** @param {EmbryoCell[]} cells @param {ReturnType<typeof projection>} project @param {EmbryoCell | undefined} chosen @param {EmbryoCell[]} targets */
function drawBox(cells, project, chosen, targets) {
  /** @param {number[]} from @param {number[]} to @param {Attributes} style */
  const line = (from, to, style) => {
    const [a, b] = [project(from), project(to)];
    return svg("line", { x1: a.x, y1: a.y, x2: b.x, y2: b.y, "pointer-events": "none", ...style });
  };
  const corner = (/** @type {number} */ bits) => [1, 2, 4].map((bit) => (bits & bit ? BOX_SIDE : 0));
  const edges = [0, 1, 2, 3, 4, 5, 6].flatMap((bits) =>
    [1, 2, 4].filter((bit) => !(bits & bit)).map((bit) => line(corner(bits), corner(bits | bit), { stroke: "var(--grey)" })),
  );
  const axons = cells.map((cell) => line(cell.at, cell.head, { stroke: roleOfId(cell.id).colour, opacity: 0.45, "stroke-width": cell === chosen ? 3 : 0.8 }));
  const synapses = chosen ? targets.map(({ at }) => line(chosen.at, at, { class: "synapse", stroke: INK, opacity: 0.7 })) : [];
  const bodies = cells
    .map((cell) => ({ cell, ...project(cell.at) }))
    .sort((a, b) => b.depth - a.depth)
    .map(({ cell, x, y, scale }) => {
      const body = { x: x - scale / 2, y: y - scale / 2, width: scale, height: scale, rx: isHidden(cell) ? scale : 1, fill: roleOfId(cell.id).colour };
      const outline = { stroke: cell === chosen ? INK : PAPER, "stroke-width": cell === chosen ? 2.5 : 0.8 };
      return svg("rect", { ...body, ...outline, class: isHidden(cell) ? "hidden-cell" : "port", "data-cell": cell.id });
    });
  return [...edges, ...axons, ...bodies, ...synapses];
}

/** @param {EmbryoCell} cell */
function describeEmbryoCell(cell) {
  const kinds = groupBy(targetsOf(cell.id), (target) => (isHidden(target) ? "" : embryo.arrays.find(({ type }) => type === target.type)?.name));
  const targets = [...kinds].map(([array, { length }]) => (array ? `${counted(length, "output")} of ${array}` : counted(length, "hidden cell")));
  const facts = `Cell ${cell.id}: ${cell.type} at (${cell.at.join(", ")}), head at (${cell.head.join(", ")}), eta ${cell.eta}, rng ${cell.rng}.`;
  return `${facts} Once grown, it has synapses to ${listed(targets) || "no cell"}.`;
}

function growthPanel() {
  const HEIGHT = 380;
  const description = html("p", { id: "chosen", class: "small" });
  let [turn, tilt, chosenId, stage] = [0.45, 0.3, -1, stages.length - 1];
  const chosenNow = () => stages[stage].find(({ id }) => id === chosenId);

  const { picture, buttons, redraw } = figure({
    name: () => `embryo step ${stage}`,
    title: () => `the embryo after ${counted(stage, "step")}, in a box of ${BOX_SIDE} on a side. A line leads to the head of a cell's axon.`,
    draw(width) {
      const targets = stage === stages.length - 1 ? targetsOf(chosenId) : [];
      return stacked({ height: HEIGHT, nodes: drawBox(stages[stage], projection(turn, tilt, width, HEIGHT), chosenNow(), targets) }, drawRoleLegend(width));
    },
    table: () => [
      ["id", "type", "role", "x", "y", "z", "head x", "head y", "head z", "eta", "rng"],
      ...stages[stage].map(({ id, type, at, head, eta, rng }) => [id, type, roleOfId(id).label, ...at, ...head, eta, rng]),
    ],
  });
  function show(next = stage) {
    stage = next;
    redraw();
    const chosen = chosenNow();
    description.textContent = chosen ? describeEmbryoCell(chosen) : "Drag to turn the box, and click on a cell. A line leads to the head of a cell's axon.";
  }
  /** @param {number | undefined} id */
  function choose(id) {
    chosenId = id ?? -1;
    show();
  }
  picture.classList.add("movable");
  makeInteractive(picture, "The embryo", {
    hit: cellUnder,
    choose,
    chooseNext: (offset) => choose(idAfter(stages[stage].map(({ id }) => id), chosenId, offset)),
    move(dx, dy) {
      turn += dx / 120;
      tilt = clamp(tilt + dy / 120, -1.5, 1.5);
      show();
    },
  });
  return { element: card("growth", "Growth", [buttons], picture, description), show };
}

