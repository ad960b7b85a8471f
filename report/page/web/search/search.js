// A search: how it ended, how to repeat it, and its course.

/** Reloads the page while its search goes on writing it. @param {number} writtenAt */
function followSearch(writtenAt) {
  const [SECONDS_BETWEEN_RELOADS, LONGEST_SILENCE] = [5, 600];
  const time = new Date(1000 * writtenAt).toLocaleString();
  if (Date.now() / 1000 - writtenAt > LONGEST_SILENCE) return caption(`This page was last written at ${time}, so its search may have been killed.`);
  const { box, label } = checkbox(`reload every ${SECONDS_BETWEEN_RELOADS} s`, true, () => {});
  setInterval(() => box.checked && location.reload(), 1000 * SECONDS_BETWEEN_RELOADS);
  return html("p", { class: "small" }, `This page was written at ${time}. `, label);
}

/** @param {Search} search */
function resultCard({ status, verdict, ending, quote, writtenAt }) {
  const sign = { running: "…", solved: "✓", failed: "✗", ended: "■" }[status];
  return html(
    "section",
    { id: "result", class: `card ${status}` },
    html("p", {}, html("b", { id: "verdict" }, `${sign} ${verdict}`), ` ${ending}`),
    ...(quote ? [html("p", { id: "quote" }, html("b", {}, quote.value), ` ${quote.meaning}`)] : []),
    ...(writtenAt === undefined ? [] : [followSearch(writtenAt)]),
  );
}

/** @param {Search} search */
function recipeCard({ command, files, settings }) {
  const buttons = Object.entries(files).map(([name, text]) => button(name, `Save ${name}, which the command needs`, () => download(name, text)));
  const words = command.split(/(--\S+ \S+)/).map((part, index) => (index % 2 ? html("span", {}, part) : part));
  const rows = Object.entries(settings).map(([name, value]) => html("tr", {}, html("td", {}, name), html("td", {}, value)));
  return card(
    "recipe",
    "To repeat this run",
    buttons,
    command === "" ? caption("No command can give its task from this page alone. run.sqlite has all its settings.") : html("pre", { id: "command" }, ...words),
    html("details", {}, html("summary", {}, "All its settings"), html("table", {}, ...rows)),
  );
}

/** @param {Search} search */
function courseCards({ rounds, unit, lessIsBetter }) {
  /** @param {keyof Round} key @param {string} label @param {string} colour @returns {Line} */
  const line = (key, label, colour) => ({ label, colour, isStepped: colour === BLUE, points: rounds.map((round) => [round.lives, round[key]]) });
  /** @param {string} id @param {string} title @param {string} y @param {Line[]} lines */
  function chartCard(id, title, y, ...lines) {
    const { buttons, content } = lineChart(() => id, () => ({ x: "lives", y, lines }));
    return card(id, title, [buttons], ...content);
  }
  const progress = () => chartCard("progress", "Progress", lessIsBetter ? `${unit} (less is better)` : unit, line("score", "the best so far", BLUE));
  return [
    ...(unit === "fitness" ? [] : [progress()]),
    chartCard("fitness", "Fitness", "fitness", line("best", "the best so far", BLUE), line("mean", "the populations' mean", ORANGE)),
    chartCard("diversity", "Diversity", "share of the populations", line("diversity", "behave differently", GREEN)),
  ];
}

/** @param {Search} search */
function championCard({ genome, genes, ancestors }) {
  const bred = ancestors.at(-1)?.genes ?? genes;
  const stripping = bred > genes ? ` It was bred with ${bred}, and then stripped of those that made no difference.` : "";
  const size = genes > 0 ? [caption(`It has ${counted(genes, "gene")}.${stripping}`)] : [];
  return card("champion", "Champion", [], ...size, html("div", { class: "scrolls" }, html("pre", {}, genome)));
}

/** @param {Search} search */
function searchSection(search) {
  const holdout = search.holdout ? [holdoutCard(search.holdout)] : [];
  return [
    cardRow(resultCard(search), recipeCard(search)),
    ...(search.elites ? [cardRow(...eliteCards(search.elites))] : []),
    cardRow(...holdout, ...(search.rounds.length > 0 ? courseCards(search) : [])),
    ...(search.genome === "" ? [] : [cardRow(championCard(search), lineageCard(search))]),
  ];
}

