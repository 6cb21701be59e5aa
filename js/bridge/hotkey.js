// Ctrl+Shift+H. js/page/index.js loads this file in a page with no bundler, so it imports nothing.

/** @param {KeyboardEvent} event */
function isHotkey(event) {
  // The letter, where the layout has Latin letters; otherwise the key in its usual place.
  const isH = /^[a-z]$/i.test(event.key) ? /h/i.test(event.key) : event.code === "KeyH";
  return isH && event.ctrlKey && event.shiftKey && !event.altKey && !event.metaKey;
}

/**
 * Calls `act` once for each press of Ctrl+Shift+H. It listens on the window in the capture phase,
 * before any element can stop the event. If an earlier listener stopped it even there, the release
 * of the key counts instead.
 * @param {() => void} act
 */
export function listenForHotkey(act) {
  let pressSeen = false;
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const isPress = event.type === "keydown";
    if (isHotkey(event)) {
      event.preventDefault();
      if (isPress ? !event.repeat : !pressSeen) act();
    }
    if (event.code === "KeyH" || /^h$/i.test(event.key)) pressSeen = isPress;
  };
  addEventListener("keydown", onKey, true);
  addEventListener("keyup", onKey, true);
}
