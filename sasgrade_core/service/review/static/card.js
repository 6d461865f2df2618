// The group of answers that is being graded, beside its question.

import { byId, counted, element, fill, number, usersText } from "./elements.js";
import { post } from "./server.js";

const GRADE = /^(\d+[.,]?\d*|[.,]\d+)$/;
let shown = null;

export function membersOf(card) {
  return card.wordings.flatMap((wording) => wording.members);
}

export function showCard(card, question) {
  shown = card && { card, question, isTouched: false, areMarksTouched: false };
  byId("card").hidden = byId("asked").hidden = !card;
  showMistake("");
  if (!card) return;
  showQuestion(question);
  showAnswers(card);
  showProposal(card);
  fill("criteria", ...question.criteria.map((criterion, place) => criterionField(criterion, place, card)));
  showGrade(card, question);
  showWhoIsGraded();
  byId("comment").value = card.saved?.comment ?? "";
  byId("remove").hidden = !card.saved;
  byId("agree").hidden = !card.proposal;
  byId("skip").hidden = card.is_drawn;
}

export function listenToCard() {
  byId("answers").addEventListener("change", showWhoIsGraded);
  for (const id of ["grade", "comment", "criteria"]) byId(id).addEventListener("input", touch);
  byId("agree").addEventListener("click", () => {
    const { points, marks } = shown.card.proposal;
    const named = shown.question.criteria.map((criterion, place) => [criterion.name, marks[place]]);
    fillIn({ grade: named.length ? null : points, marks: Object.fromEntries(named), comment: byId("comment").value });
    focusCard();
  });
}

/** Puts a judgement into the form, unsaved. With `rows`, only those members are ticked. */
export function fillIn({ grade, marks, comment }, rows = null) {
  for (const [place, { name, choices }] of shown.question.criteria.entries()) {
    if (!Object.hasOwn(marks, name)) continue;
    marksAt(place).forEach((mark, at) => (mark.checked = choices[at].value === marks[name]));
    onMarkChanged();
  }
  byId("grade").value = grade ?? "";
  byId("comment").value = comment;
  for (const { row } of rows ? membersOf(shown.card) : []) {
    if (byId(`member-${row}`)) byId(`member-${row}`).checked = rows.includes(row);
  }
  showWhoIsGraded();
  touch();
}

export function startGrade(key) {
  if (!shown) return;
  byId("grade").value = key;
  byId("grade").focus();
  touch();
}

export function showMistake(message) {
  byId("mistake").textContent = message;
  byId("grade").ariaInvalid = String(Boolean(message));
  if (message) byId("entry").scrollIntoView({ block: "nearest" });
}

function touch() {
  shown.isTouched = true;
  showMistake("");
}

function showWhoIsGraded() {
  const count = Object.keys(seenRows()).length;
  byId("save-for").textContent = membersOf(shown.card).length > 1 ? ` for ${counted(count, "answer")}` : "";
}

/** Changes only the names, so that what has been typed and ticked stays. */
export function showNames(card) {
  for (const member of membersOf(card)) {
    byId(`who-${member.row}`)?.replaceChildren(member.who);
  }
}

/** The card itself, and no field: a letter is then a shortcut, and a number starts the grade. */
export function focusCard() {
  if (shown) byId("card").focus({ preventScroll: true });
}

/** The ticked rows, each with the time of the grade that the page shows for it. */
export function seenRows() {
  const ticked = membersOf(shown.card).filter((member) => byId(`member-${member.row}`)?.checked ?? true);
  return Object.fromEntries(ticked.map((member) => [member.row, member.graded_at]));
}

/** Marks that the model proposed are the person's only if they give the grade, or one was changed. */
export function judgement() {
  const typed = byId("grade").value.trim();
  // So a second press of Enter saves nothing.
  if (!shown.isTouched) throw new Error(shown.card.saved ? "You have changed nothing." : "Give a grade first.");
  if (typed && !GRADE.test(typed)) {
    throw new Error(`Type one number from 0 to ${number(shown.card.max_grade)}. Words go into the comment.`);
  }
  const areMarksOwn = !typed || shown.areMarksTouched || shown.card.saved;
  return {
    grade: typed ? Number(typed.replace(",", ".")) : null,
    marks: areMarksOwn ? chosenMarks() : {},
    comment: byId("comment").value,
  };
}

function showQuestion(question) {
  const levels = question.levels.map((level) => usersText(level.label));
  const passage = element("details", {}, element("summary", {}, "Reading passage"), usersText(question.passage));
  fill(
    "asked",
    element("h2", { className: "text", dir: "auto" }, [question.id, question.prompt].filter(Boolean).join(" · ") || "Question"),
    question.passage && passage,
    question.references.length > 0 && element("h3", {}, "Full marks for"),
    ...question.references.map(usersText),
    levels.length > 0 && element("h3", {}, "Levels"),
    ...levels,
  );
}

function showAnswers(card) {
  const count = membersOf(card).length;
  const tag = (text, kind = "") => element("span", { className: `tag ${kind}` }, text);
  const heading = element(
    "h2",
    {},
    count > 1 ? `${counted(count, "answer")} that say the same` : "Answer",
    card.is_drawn && tag("Drawn at random"),
    card.saved && tag("Graded by you", "good"),
    card.needs_review && tag(card.is_left_out ? "Taken out of its group" : "Needs review", "warn"),
  );
  fill("answers", heading, ...card.wordings.map((wording) => wordingBox(wording, count > 1)));
}

function wordingBox(wording, isInGroup) {
  const members = wording.members.map((member) => {
    const who = element("bdi", { id: `who-${member.row}`, className: "note" }, member.who);
    const box = element("input", { type: "checkbox", id: `member-${member.row}`, checked: true });
    return isInGroup ? element("label", { className: "tick" }, box, who) : who;
  });
  return element(
    "div",
    { className: "wording" },
    wording.text ? usersText(wording.text) : element("p", { className: "text note" }, "(Left empty)"),
    wording.attachments && element("small", {}, "Files, on your platform: ", element("bdi", {}, wording.attachments)),
    element("div", { className: "choices" }, ...members),
  );
}

function showProposal({ proposal, saved, is_drawn: isDrawn }) {
  const line = (...parts) => element("p", { className: "note" }, ...parts);
  if (!proposal) {
    const hasEarlier = saved && saved.model_points !== null;
    const earlier = hasEarlier && line(`The model had said ${number(saved.model_points)}.`);
    fill("proposal", isDrawn ? line("The model's grade is hidden, so that it cannot sway you.") : earlier);
    return;
  }
  const range = `It may be ${number(proposal.low)} to ${number(proposal.high)}`;
  const doubt = proposal.is_calibrated ? `${range}.` : `${range}; the model has not learnt your level yet.`;
  const flags = proposal.flags.map(([flag, meaning]) =>
    element("p", { className: "flag" }, element("b", {}, `Flag: ${flag}. `), meaning),
  );
  const says = element("b", {}, `The model says ${number(proposal.points)}. `);
  fill("proposal", line(says, proposal.low < proposal.high && doubt), ...flags, opinionOf(proposal.opinion));
}

function opinionOf(opinion) {
  if (!opinion) return null;
  const verdict = opinion.score === null ? "" : ` gives ${Math.round(100 * opinion.score)}%`;
  const quoted = opinion.key_points.filter((point) => point.evidence).map((point) => ` “${point.evidence}”`);
  const who = element("b", {}, `The language model ${opinion.model}${verdict}: `);
  return element("p", { id: "opinion", className: "note" }, who, element("bdi", {}, opinion.reason, ...quoted));
}

function criterionField(criterion, place, card) {
  const marked = (card.saved ?? card.proposal)?.marks[place];
  const choices = criterion.choices.map((choice) => {
    const mark = element("input", { type: "radio", name: `mark-${place}`, checked: choice.value === marked });
    mark.addEventListener("change", onMarkChanged);
    return element("label", { className: "tick" }, mark, element("bdi", {}, choice.label));
  });
  const evidence = card.proposal?.evidence[place];
  return element(
    "fieldset",
    {},
    element("legend", {}, element("bdi", {}, criterion.text)),
    evidence && element("small", {}, "“", element("bdi", {}, evidence), "”"),
    element("div", { className: "choices" }, ...choices),
  );
}

function showGrade(card, question) {
  const hasRubric = question.criteria.length > 0;
  const grade = card.saved?.grade;
  const isSum = hasRubric && (card.saved?.is_sum_of_marks ?? true);
  byId("grade").value = isSum ? "" : (grade ?? "");
  byId("grade").placeholder = "";
  byId("grade-label").textContent = hasRubric ? "Total" : "Grade";
  byId("scale").textContent = `of ${number(card.max_grade)}${hasRubric ? ". Type one to overrule the sum." : ""}`;
  const usual = question.levels.length ? question.levels.map((level) => level.value).reverse() : card.usual_grades;
  fill("usual", ...(hasRubric ? [] : usual.map(gradeButton)));
  if (hasRubric) showSum();
}

function gradeButton(grade) {
  function save(event) {
    // The second half of a double click would land on the next answer.
    if (event.detail > 1) return;
    byId("grade").value = grade;
    touch();
    byId("card").requestSubmit();
  }
  return element("button", { type: "button", onclick: save }, number(grade));
}

function onMarkChanged() {
  shown.areMarksTouched = true;
  byId("grade").value = "";
  showSum();
}

/** The server adds up, as it knows the rubric's groups and scale. It refuses while a point has no mark. */
async function showSum() {
  const asked = (shown.askedSum = { row: membersOf(shown.card)[0].row, marks: chosenMarks() });
  const isComplete = Object.keys(asked.marks).length === shown.question.criteria.length;
  const sum = isComplete ? await post("sum", asked).catch(() => null) : null;
  if (shown?.askedSum === asked) byId("grade").placeholder = sum === null ? "" : number(sum);
}

function marksAt(place) {
  return [...document.getElementsByName(`mark-${place}`)];
}

function chosenMarks() {
  const chosen = shown.question.criteria.map((criterion, place) => [
    criterion.name,
    criterion.choices[marksAt(place).findIndex((mark) => mark.checked)]?.value,
  ]);
  return Object.fromEntries(chosen.filter(([, value]) => value !== undefined));
}
