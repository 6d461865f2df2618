// The list of groups that fit the filters, and the menu of questions.

import { membersOf } from "./card.js";
import { byId, counted, element, fill, number } from "./elements.js";

const LABEL_CHARACTERS = 60;

export function showQueue(view, questions, open) {
  const focused = document.activeElement.id;
  byId("queue").hidden = !view.found || (view.found === 1 && view.cards[0].is_drawn);
  byId("found").textContent = `${counted(view.found, "group")} of answers`;
  byId("more").hidden = view.cards.length >= view.found;
  fill("list", ...view.cards.map((card) => entry(card, questions[card.question], open)));
  if (focused.startsWith("entry-")) byId(focused)?.focus({ preventScroll: true });
}

export function showQuestionMenu(questions, toReview) {
  const menu = byId("question");
  for (const [place, question] of questions.entries()) {
    const option = menu.options[place + 1] ?? menu.appendChild(element("option", { value: place, dir: "auto" }));
    const text = toReview[place] ? `${label(question)} (${toReview[place]} to review)` : label(question);
    if (option.textContent !== text) option.textContent = text;
  }
}

function entry(card, question, open) {
  const members = membersOf(card);
  const facts = [question.id, members.length > 1 && `×${members.length}`, state(card)];
  const button = element(
    "button",
    { type: "button", id: `entry-${members[0].row}`, onclick: () => open(card) },
    element("span", { className: "excerpt", dir: "auto" }, card.wordings[0].text.slice(0, 200) || "(Left empty)"),
    element("span", { className: "note" }, facts.filter(Boolean).join(" · ")),
  );
  return element("li", {}, button);
}

function state(card) {
  if (card.saved) return card.saved.grade === null ? "partly marked" : `you: ${number(card.saved.grade)}`;
  return card.needs_review ? "review" : card.proposal && `model: ${number(card.proposal.points)}`;
}

function label(question) {
  const wording = question.prompt || question.references[0] || "";
  return [question.id, wording.slice(0, LABEL_CHARACTERS)].filter(Boolean).join(" · ") || "Question";
}
