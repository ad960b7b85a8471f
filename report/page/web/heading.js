// What every page opens with.

/** Cards side by side, as far as they fit. @param {HTMLElement[]} cards */
function cardRow(...cards) {
  return html("div", { class: "cards" }, ...cards);
}

/** Shows the title, any search, the summary of a life and then its parts, and keeps all figures at their width. @param {Heading} heading @param {HTMLElement[]} parts */
function showPage({ title, summary, search }, ...parts) {
  document.title = title;
  const main = html("main", {}, html("h1", {}, title));
  if (search) main.append(...searchSection(search));
  if (search && summary)
    main.append(html("h2", { class: "part" }, "One life of the champion"), caption("A single life can be luckier or unluckier than most, so quote the figure at the top."));
  if (summary) main.append(html("p", { id: "summary", class: "faint" }, summary));
  document.body.append(filled(main, {}, parts));

  let drawnWidth = 0;
  function redraw() {
    if (main.clientWidth === drawnWidth) return;
    drawnWidth = main.clientWidth;
    for (const redrawOne of REDRAWS) redrawOne();
  }
  addEventListener("resize", redraw);
  redraw();
}

