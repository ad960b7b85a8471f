// The bar that chooses a frame, and plays the frames in order.

/**
 * It starts at the last frame. The left and right arrows step from anywhere on the page, and the space bar plays.
 * @param {number[]} durations For how many milliseconds each frame is played.
 * @param {(frame: number) => string} draw Shows a frame, and returns the words for its moment.
 */
function playerBar(durations, draw) {
  const last = durations.length - 1;
  const slider = html("input", { id: "slider", type: "range", min: 0, max: last, value: last, "aria-label": "Step" });
  const moment = html("span", { id: "moment" });
  const speed = menu("speed", "Speed", [0.25, 0.5, 1, 2, 4, 8].map((factor) => [factor, `${factor}×`]), () => {});
  speed.value = "1";
  const play = filled(button("Play", "Play or pause", togglePlay), { id: "play" }, []);
  let request = 0;

  function show(frame = slider.valueAsNumber) {
    slider.valueAsNumber = frame;
    slider.ariaValueText = moment.textContent = draw(slider.valueAsNumber);
  }
  function pause() {
    cancelAnimationFrame(request);
    request = 0;
    play.textContent = "Play";
  }
  /** @param {number} frame */
  function goTo(frame) {
    pause();
    show(clamp(frame, 0, last));
  }
  /** Frames that there was no time to draw are passed over. @param {number} since When the frame on show fell due. */
  function advance(since) {
    let frame = slider.valueAsNumber;
    const dueAt = () => since + durations[frame] / Number(speed.value);
    for (; frame < last && dueAt() <= performance.now(); ++frame) since = dueAt();
    if (frame !== slider.valueAsNumber) show(frame);
    if (frame === last) pause();
    else request = requestAnimationFrame(() => advance(since));
  }
  function togglePlay() {
    if (request !== 0) return pause();
    if (slider.valueAsNumber === last) show(0);
    play.textContent = "Pause";
    advance(performance.now());
  }
  const step = (/** @type {number} */ offset) => goTo(slider.valueAsNumber + offset);

  slider.onpointerdown = pause;
  slider.oninput = () => goTo(slider.valueAsNumber);
  document.onkeydown = (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (key === "ArrowLeft" || key === "ArrowRight") step(key === "ArrowLeft" ? -1 : 1);
    else if (key === " " && !(target instanceof Element && target.matches("button, select, summary, [type=checkbox]"))) togglePlay();
    else return;
    event.preventDefault();
  };

  const steps = html("span", { class: "group" }, button("‹", "Step back", () => step(-1)), play, button("›", "Step forward", () => step(1)));
  return { element: html("div", { id: "player", class: "card" }, steps, speed, slider, moment), show, goTo };
}

