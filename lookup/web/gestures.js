/**
 * Makes one gesture do one thing, for every control of the page.
 *
 * A control listens for clicks alone, and needs no guard of its own. A browser makes no click of a
 * swipe, and the surplus of a double click or of a held key ends here, before any control sees it.
 */

/** Not every browser counts taps as it counts clicks. Two taps this soon and this near are one. */
const DOUBLE_TAP_MILLISECONDS = 400;
const DOUBLE_TAP_PIXELS = 16;

/** @param {(event: KeyboardEvent) => boolean} onKey says whether the game took a key */
export function watchGestures(onKey) {
  dropDoubleClicks();
  dropHeldKeys(onKey);
  undoSwipedSliders();
}

function dropDoubleClicks() {
  /** @type {PointerEvent | undefined} */
  let lastTap;
  let taps = 0;
  const countTap = (/** @type {PointerEvent} */ tap) => {
    taps = lastTap && isDoubleTap(lastTap, tap) ? taps + 1 : 1;
    lastTap = tap.pointerType === "mouse" ? undefined : tap;
  };
  // The second tap is known by its place, since the first may have put another control there.
  addEventListener("pointerdown", countTap, { capture: true });
  // The browser has taken this touch for a swipe, so the next touch is a first tap.
  addEventListener("pointercancel", () => (lastTap = undefined), { capture: true });

  const filterClick = (/** @type {MouseEvent} */ click) => {
    // A click that a key has made has a count of 0.
    const count = click.detail && Math.max(click.detail, taps);
    // People tap on through a solution or their own moves. From the third tap, that is no slip.
    const isTappingOn = count > 2 && isWithin(click, "[data-steps]");
    if (count > 1 && !isTappingOn) drop(click);
  };
  addEventListener("click", filterClick, { capture: true });
}

/**
 * @param {PointerEvent} first
 * @param {PointerEvent} second
 * @returns {boolean}
 */
function isDoubleTap(first, second) {
  const distance = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  const isSoon = second.timeStamp - first.timeStamp < DOUBLE_TAP_MILLISECONDS;
  return isSoon && distance < DOUBLE_TAP_PIXELS;
}

/** @param {(event: KeyboardEvent) => boolean} onKey */
function dropHeldKeys(onKey) {
  // A key that the page has left to the browser still repeats, to scroll or to type.
  let wasTaken = false;
  const filterRepeat = (/** @type {KeyboardEvent} */ event) => {
    if (event.repeat && (wasTaken || event.key === "Enter")) drop(event);
  };
  addEventListener("keydown", filterRepeat, { capture: true });

  addEventListener("keydown", (event) => {
    if (event.repeat) return;
    const isTyping = isWithin(event, "input, select, textarea, dialog");
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (!isTyping && !isShortcut && !event.defaultPrevented && onKey(event)) event.preventDefault();
    wasTaken = event.defaultPrevented;
  });
}

/** A slider jumps to a finger at once, before the browser knows that the finger is scrolling. */
function undoSwipedSliders() {
  /** @type {(() => void) | undefined} */
  let putBack;
  const notePlace = (/** @type {PointerEvent} */ { target }) => {
    putBack = undefined;
    if (!(target instanceof HTMLInputElement && target.type === "range")) return;
    const { value } = target;
    putBack = () => {
      target.value = value;
      target.dispatchEvent(new Event("input"));
    };
  };
  addEventListener("pointerdown", notePlace, { capture: true });
  addEventListener("pointercancel", () => putBack?.(), { capture: true });
}

/**
 * @param {Event} event
 * @param {string} selector
 * @returns {boolean}
 */
function isWithin({ target }, selector) {
  return target instanceof Element && target.closest(selector) !== null;
}

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopPropagation();
}
