// Which group is open, and what happens when the person acts. A grade shows as saved only once the server says so.

import { focusCard, judgement, membersOf, seenRows, showCard, showNames } from "./card.js";
import { byId, counted, element } from "./elements.js";
import { listenToKeys } from "./keys.js";
import { showQuestionMenu, showQueue } from "./queue.js";
import { get, post, request } from "./server.js";
import { showStopping } from "./stopping.js";

const POLL_MILLISECONDS = 1500;
const LISTED_AT_ONCE = 12;

let questions = [];
let view = null;
/** The open card, with the scoring and the audit's draw that it came with. Rescoring never changes it. */
let current = null;
let listed = LISTED_AT_ONCE;
let moves = 0;
/** Rows of groups: those put off, and those seen before this one. */
const skipped = new Set();
const visited = [];
const undoable = [];

const isBusy = () => byId("desk").ariaBusy === "true";
const isAudit = () => byId("show").value === "audit";
const firstRow = (card) => membersOf(card)[0].row;

/** Returns null if the person has moved on in the meantime. */
async function fetchView(pinned) {
  const move = moves;
  const fetched = await get("view", {
    show: byId("show").value,
    question: byId("question").value,
    search: byId("search").value,
    names: byId("names").checked,
    limit: listed + skipped.size,
    last_question: current?.card.question ?? null,
    pinned,
  });
  if (move !== moves) return null;
  view = fetched;
  showStopping(view, isAudit());
  showQuestionMenu(questions, view.to_review_by_question);
  showQueue(view, questions, openFromList);
  return view;
}

function open(card) {
  current = card ? { card, scoring: view.scoring, audited: view.audited } : null;
  showCard(card, card && questions[card.question], view.audited !== null);
  byId("nothing").hidden = Boolean(card);
  byId("nothing").textContent = whyNothing();
}

function whyNothing() {
  if (view.progress.unscored) return "The model is still scoring. Answers will show here when it has done.";
  if (isAudit()) return "No answer is left to the model, so there is nothing to audit.";
  return view.progress.graded === view.progress.answers && byId("show").value !== "graded" && !byId("search").value
    ? "Every answer has your grade."
    : "No answer fits these filters.";
}

/** Opens the group of the pinned row, or else the best that has not been put off. */
async function advance(pinned = null) {
  moves += 1;
  if (!(await fetchView(pinned))) return;
  let card = pinned === null && !isAudit() ? view.cards.find((group) => !skipped.has(firstRow(group))) : view.cards[0];
  if (!card) {
    skipped.clear();
    card = view.cards[0];
  }
  open(card);
}

function bringIntoView() {
  focusCard();
  if (byId("asked").getBoundingClientRect().top < 0) byId("desk").scrollIntoView();
}

function openFromList(card) {
  if (current) visited.push(firstRow(current.card));
  open(card);
  bringIntoView();
}

/** One action at a time, so that a second press of Enter cannot grade the next answer unseen. */
async function act(action, failure = "") {
  if (isBusy()) return;
  byId("desk").ariaBusy = "true";
  byId("problem").textContent = "";
  try {
    await action();
    bringIntoView();
  } catch (error) {
    byId("problem").textContent = `${error.isAfterSaving ? "" : failure} ${error.message}`.trim();
    if (error.isOutdated && current) await advance(firstRow(current.card)).catch(() => {});
  } finally {
    byId("desk").ariaBusy = "false";
  }
}

/** `change` resolves once it is on the disk. */
async function record(change, describe, rowToOpen) {
  byId("saved").textContent = "";
  const result = await change;
  byId("saved").textContent = describe(result);
  byId("undo").hidden = !undoable.length;
  await advance(rowToOpen(result)).catch((error) => {
    throw Object.assign(error, { isAfterSaving: true });
  });
}

async function save() {
  const { card, scoring, audited } = current;
  const seen = seenRows();
  const rows = Object.keys(seen).map(Number);
  const takenOut = membersOf(card).find((member) => !rows.includes(member.row));
  function describe(change) {
    undoable.push(change);
    visited.push(rows[0]);
    // Where graded answers stay in the list, this one must not be offered again.
    if (card.saved || byId("search").value) skipped.add(rows[0]);
    return `✓ Saved for ${counted(rows.length, "answer")}.`;
  }
  await record(post("grade", { seen, scoring, audited, ...judgement() }), describe, () => takenOut?.row ?? null);
}

async function remove() {
  const seen = seenRows();
  function describe(change) {
    undoable.push(change);
    return "✓ Your grade is removed.";
  }
  await record(post("remove", { seen }), describe, () => Number(Object.keys(seen)[0]));
}

async function undo() {
  const change = undoable.pop();
  // The audit draws the same answer again, and must not show what the model says of it.
  await record(post("undo", { change }), () => "✓ Undone.", (rows) => (isAudit() ? null : rows[0]));
}

async function skip() {
  skipped.add(firstRow(current.card));
  visited.push(firstRow(current.card));
  await advance();
}

async function back() {
  if (!visited.length) return;
  const row = visited.pop();
  skipped.delete(row);
  await advance(row);
}

async function download() {
  const scores = await (await request("scores.csv")).blob();
  element("a", { href: URL.createObjectURL(scores), download: "scores.csv" }).click();
}

async function toggleAudit() {
  byId("show").value = isAudit() ? "open" : "audit";
  await applyFilters();
}

async function applyFilters() {
  skipped.clear();
  listed = LISTED_AT_ONCE;
  byId("question").disabled = byId("search").disabled = isAudit();
  await advance();
}

async function refresh() {
  if (!(await fetchView(current && !isAudit() ? firstRow(current.card) : null))) return;
  if (current) {
    view.cards.forEach(showNames);
  } else {
    open(view.cards[0]);
    if (document.activeElement === document.body) focusCard();
  }
}

function showProblem(error) {
  byId("problem").textContent ||= error.message;
}

async function poll() {
  if (!isBusy() && !document.hidden) await refresh().catch(showProblem);
  setTimeout(poll, POLL_MILLISECONDS);
}

function listen() {
  const onClick = (id, action) => byId(id).addEventListener("click", action);
  byId("card").addEventListener("submit", (event) => {
    event.preventDefault();
    act(save, "Not saved.");
  });
  onClick("remove", () => act(remove, "Not removed."));
  onClick("undo", () => act(undo, "Not undone."));
  onClick("skip", () => act(skip));
  onClick("back", () => act(back));
  onClick("toggle-audit", () => act(toggleAudit));
  onClick("download", () => download().catch(showProblem));
  onClick("open-help", () => byId("help").showModal());
  onClick("more", () => {
    listed *= 4;
    refresh().catch(showProblem);
  });
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("filters").addEventListener("input", (event) => {
    (event.target.id === "names" ? refresh() : applyFilters()).catch(showProblem);
  });
  byId("tolerated").addEventListener("input", () => showStopping(view, isAudit()));
  listenToKeys();
}

async function start() {
  const quiz = await get("quiz");
  questions = quiz.questions;
  document.title = `Review: ${quiz.title}`;
  byId("source").textContent = `Saving to ${quiz.title}. Model: ${quiz.model}`;
  listen();
  await applyFilters();
  focusCard();
  setTimeout(poll, POLL_MILLISECONDS);
}

start().catch(showProblem);
