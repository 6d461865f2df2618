// The keyboard. Letters are shortcuts wherever no text is typed, so also in the field for the grade.

import { focusCard, nextMark } from "./card.js";
import { byId } from "./elements.js";

const PRESSES = { j: "skip", k: "back", u: "undo", n: "names", a: "toggle-audit", "?": "open-help" };
const FIELDS = { g: "#grade", c: "#comment", x: "#answers input", "/": "#search", f: "#show", q: "#question" };

export function listenToKeys() {
  document.addEventListener("keydown", (event) => {
    if (byId("help").open || event.isComposing) return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    // A key that is held down must not grade answers that nobody has seen.
    if (!event.repeat) action();
  });
}

function actionFor({ key, target, ctrlKey, metaKey, altKey }) {
  const hasModifier = ctrlKey || metaKey || altKey;
  if (key === "Escape" && target.id !== "search") return focusCard;
  if (key === "Enter") {
    if (target.matches("#filters *")) return focusCard;
    const saves = target.matches("#card input, body") || (target.id === "comment" && hasModifier);
    return saves && !byId("card").hidden ? () => byId("card").requestSubmit() : null;
  }
  if (hasModifier || !byId("shortcuts").checked || target.matches("textarea, select, #search")) return null;
  if (/^[1-9]$/.test(key) && target.id !== "grade") return () => nextMark(key - 1);

  const letter = key.toLowerCase();
  if (Object.hasOwn(PRESSES, letter)) return () => press(byId(PRESSES[letter]));
  if (Object.hasOwn(FIELDS, letter)) return () => enter(document.querySelector(FIELDS[letter]));
  return null;
}

function press(control) {
  if (!control.closest("[hidden]")) control.click();
}

function enter(field) {
  field?.focus();
  if (field?.id === "grade" || field?.id === "search") field.select();
}
