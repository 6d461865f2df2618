// The keyboard. A number is always a grade. Letters are shortcuts only where no text is being typed.

import { focusCard, startGrade } from "./card.js";
import { byId } from "./elements.js";

const PRESSES = { m: "agree", j: "skip", k: "back", u: "undo", n: "names", "?": "open-help" };
const FIELDS = {
  g: "#grade",
  c: "#comment",
  p: "#criteria fieldset:first-child :checked, #criteria fieldset:first-child:not(:has(:checked)) input",
  x: "#answers input",
  "/": "#search",
  f: "#show",
  q: "#question",
};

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
    const saves = target.matches("#card, #card input, body") || (target.id === "comment" && hasModifier);
    return saves && !byId("card").hidden ? () => byId("card").requestSubmit() : null;
  }
  if (hasModifier || target.matches("textarea, #grade, #search")) return null;
  if (/^[\d.,-]$/.test(key)) return () => startGrade(key);
  if (!byId("shortcuts").checked || target.matches("select")) return null;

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
