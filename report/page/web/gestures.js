// The pointer and the keyboard on a picture.

/** @param {Element} picture @param {MouseEvent} event */
function pointIn(picture, event) {
  const { left, top } = picture.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @param {SVGElement} picture @param {(point?: number[]) => void} hover It gets no point once the pointer has left. */
function onHover(picture, hover) {
  picture.addEventListener("pointermove", (event) => hover(pointIn(picture, event)));
  picture.addEventListener("pointerleave", () => hover());
}

/** The cell whose element, with a `data-cell`, an event happened on. @param {Event} event */
function cellUnder({ target }) {
  const id = target instanceof Element ? target.closest("[data-cell]")?.getAttribute("data-cell") : null;
  return id ? Number(id) : undefined;
}

/**
 * Lets a picture's cells be chosen, and the picture be moved, by the pointer or by the keyboard. What a click hits is
 * settled as it starts, since the picture may be drawn again before it ends.
 * @template Target
 * @param {SVGSVGElement} picture @param {string} name
 * @param {object} actions
 * @param {(event: PointerEvent) => Target | undefined} actions.hit
 * @param {(target: Target) => void} actions.choose
 * @param {(offset: number) => void} actions.chooseNext For the up and down arrows.
 * @param {(dx: number, dy: number) => void} [actions.move] For a drag, and for Shift with an arrow.
 */
function makeInteractive(picture, name, { hit, choose, chooseNext, move }) {
  const [LONGEST_CLICK, KEY_STRIDE] = [5, 30]; // In pixels.
  filled(picture, { tabindex: 0, role: "application", "aria-label": `${name}. The up and down arrows choose a cell.` }, []);
  /** @type {{target: Target | undefined, x: number, y: number, isDrag: boolean} | undefined} */
  let press;

  picture.onpointerdown = (event) => {
    press = { target: hit(event), x: event.clientX, y: event.clientY, isDrag: false };
    picture.setPointerCapture(event.pointerId);
  };
  picture.onpointermove = ({ clientX: x, clientY: y }) => {
    if (!press || (!press.isDrag && Math.hypot(x - press.x, y - press.y) < LONGEST_CLICK)) return;
    move?.(x - press.x, y - press.y);
    press = { ...press, x, y, isDrag: true };
  };
  picture.onpointerup = () => {
    if (press?.target !== undefined && !press.isDrag) choose(press.target);
    press = undefined;
  };
  picture.onpointercancel = () => (press = undefined);

  picture.onkeydown = (event) => {
    const [dx, dy] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [0, 0];
    if (event.shiftKey && move && dx + dy !== 0) move(-KEY_STRIDE * dx, -KEY_STRIDE * dy);
    else if (dy !== 0) chooseNext(dy);
    else return;
    event.preventDefault();
  };
}

/** The id some places after another, going round. @param {number[]} ids @param {unknown} id @param {number} offset */
function idAfter(ids, id, offset) {
  const index = ids.findIndex((each) => each === id);
  return ids.at(index < 0 ? Math.min(0, offset) : (index + offset) % ids.length);
}

