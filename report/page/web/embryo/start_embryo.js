// Puts an embryo's page together.

function startEmbryo() {
  const MILLISECONDS_FOR_STAGE = 250;
  const growth = growthPanel();
  const genes = trackChart({
    name: "genes",
    rows: embryo.genes.map((gene) => geneRow(gene, { low: gene.track, high: gene.track })),
    timeline: { firstStep: 0, steps: stages.length - 1, stepsInBin: 1 },
    events: [],
    drawKey: drawGeneScale,
    seek: (step) => player.goTo(Math.round(step) + 1),
  });
  const player = playerBar(stages.map(() => MILLISECONDS_FOR_STAGE), (stage) => {
    growth.show(stage);
    genes.moveCursor(stage - 1);
    return `After ${counted(stage, "step")}: ${counted(stages[stage].filter(isHidden).length, "hidden cell")}`;
  });
  showPage(
    embryo,
    html("p", { id: "modularity" }, describeModularity()),
    player.element,
    cardRow(growth.element, connectivityCard(), learningCard()),
    card("genes", "Genes", [genes.buttons], ...genes.content),
  );
  player.show();
}

startEmbryo();
