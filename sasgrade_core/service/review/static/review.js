// Which group is open, and what happens when the person acts. A grade shows as saved only once the server says so.

import {
  fillIn, focusCard, judgement, listenToCard, membersOf, seenRows, showCard, showMistake, showNames,
} from "./card.js";
import { byId, counted, element, number } from "./elements.js";
import { listenToKeys } from "./keys.js";
import { showQuestionMenu, showQueue } from "./queue.js";
import { get, post, request } from "./server.js";
import { showStopping } from "./stopping.js";

const POLL_MILLISECONDS = 1500;
const LISTED_AT_ONCE = 12;
const MOST_UNDOABLE = 100;

let questions = [];
let view = null;
/** The open card, with the scoring that it came with. Rescoring never changes it. */
let current = null;
let listed = LISTED_AT_ONCE;
let moves = 0;
/** Rows of groups: those put off, and those seen before this one. */
const skipped = new Set();
const visited = [];
/** The changes of this tab, each with what was in the form. They outlive a reload. */
const undoable = JSON.parse(sessionStorage.getItem(location.pathname) ?? "[]");

const isBusy = () => byId("desk").ariaBusy === "true";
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
  showStopping(view);
  showQuestionMenu(questions, view.to_review_by_question);
  showQueue(view, questions, openFromList);
  return view;
}

function open(card) {
  current = card ? { card, scoring: view.scoring } : null;
  showCard(card, card && questions[card.question]);
  byId("nothing").hidden = Boolean(card);
  byId("nothing").textContent = whyNothing();
}

function whyNothing() {
  if (view.stage === "scoring") return "The model is still scoring. Answers will show here when it has done.";
  return view.stage === "done" && byId("show").value === "open" && !byId("search").value
    ? "There is nothing more to read. Download the scores."
    : "No answer fits these filters.";
}

/** Opens the group of the pinned row, or else the best that has not been put off. */
async function advance(pinned = null) {
  moves += 1;
  if (!(await fetchView(pinned))) return;
  let card = pinned === null ? view.cards.find((group) => !skipped.has(firstRow(group))) : view.cards[0];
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
async function act(action, failure = "", show = showProblem) {
  if (isBusy()) return;
  byId("desk").ariaBusy = "true";
  byId("problem").textContent = byId("saved").textContent = "";
  try {
    await action();
    bringIntoView();
  } catch (error) {
    if (error.isOutdated && current) await advance(firstRow(current.card)).catch(() => {});
    if (error.isAfterSaving) showProblem(error);
    else (current ? show : showProblem)(new Error(`${failure} ${error.message}`.trim()));
  } finally {
    byId("desk").ariaBusy = "false";
  }
}

function remember(change) {
  if (change) undoable.push(change);
  sessionStorage.setItem(location.pathname, JSON.stringify(undoable.slice(-MOST_UNDOABLE)));
  byId("undo").hidden = !undoable.length;
}

/** After a change that is on the disk. */
async function goOn(message, row) {
  byId("saved").textContent = message;
  await advance(row).catch((error) => {
    open(null);
    throw Object.assign(error, { isAfterSaving: true });
  });
}

async function save() {
  const { card, scoring } = current;
  const [seen, form] = [seenRows(), judgement()];
  const rows = Object.keys(seen).map(Number);
  remember({ change: await post("grade", { seen, scoring, is_drawn: card.is_drawn, ...form }), rows, form });
  visited.push(rows[0]);
  // Where graded answers stay in the list, this one must not be offered again.
  if (card.saved || byId("search").value) skipped.add(rows[0]);
  const takenOut = membersOf(card).find((member) => !rows.includes(member.row));
  const grade = form.grade === null ? "the marks" : number(form.grade);
  await goOn(`✓ Saved ${grade} for ${counted(rows.length, "answer")}.`, takenOut?.row ?? null);
}

async function remove() {
  const seen = seenRows();
  const rows = Object.keys(seen).map(Number);
  remember({ change: await post("remove", { seen }), rows });
  await goOn("✓ Your grade is removed.", rows[0]);
}

async function undo() {
  const { change, rows, form } = undoable.at(-1);
  try {
    await post("undo", { change });
    undoable.pop();
  } catch (error) {
    if (error.isOutdated) undoable.pop();
    throw error;
  } finally {
    remember(null);
  }
  await goOn(form ? "✓ Undone. What you had entered is back in the form, unsaved." : "✓ Your grade is back.", rows[0]);
  if (form && current && membersOf(current.card).some((member) => member.row === rows[0])) fillIn(form, rows);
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

function download(content, name) {
  element("a", { href: URL.createObjectURL(content), download: name }).click();
}

async function downloadScores() {
  download(await (await request("scores.csv")).blob(), "scores.csv");
}

async function applyFilters() {
  skipped.clear();
  listed = LISTED_AT_ONCE;
  await advance();
}

async function refresh() {
  if (!(await fetchView(current ? firstRow(current.card) : null))) return;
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
    act(save, "Not saved.", (error) => showMistake(error.message));
  });
  onClick("remove", (event) => event.detail > 1 || act(remove, "Not removed."));
  onClick("undo", (event) => event.detail > 1 || act(undo, "Not undone."));
  onClick("skip", () => act(skip));
  onClick("back", () => act(back));
  onClick("download", () => downloadScores().catch(showProblem));
  onClick("download-statement", () => download(new Blob([`${view.statement}\n`]), "statement.txt"));
  onClick("open-help", () => byId("help").showModal());
  onClick("more", () => {
    listed *= 4;
    refresh().catch(showProblem);
  });
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("filters").addEventListener("input", (event) => {
    (event.target.id === "names" ? refresh() : applyFilters()).catch(showProblem);
  });
  listenToCard();
  listenToKeys();
}

async function start() {
  const quiz = await get("quiz");
  questions = quiz.questions;
  document.title = `Review: ${quiz.title}`;
  byId("source").textContent = `Saving to ${quiz.title}. Model: ${quiz.model}`;
  listen();
  remember(null);
  await applyFilters();
  focusCard();
  setTimeout(poll, POLL_MILLISECONDS);
}

start().catch(showProblem);
