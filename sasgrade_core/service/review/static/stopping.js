// How far the review has come, and whether the person can stop.

import { byId, counted, element, fill, number } from "./elements.js";

export function showStopping(view, isAudit) {
  const { progress } = view;
  const [advice, reason, canStop] = adviceFor(view, Number(byId("tolerated").value));
  byId("advice").textContent = advice;
  byId("reason").textContent = reason;
  byId("stopping").classList.toggle("good", Boolean(canStop));
  Object.assign(byId("progress"), { max: progress.answers, value: progress.graded });
  fill(
    "counts",
    count("Graded by you", progress.graded),
    count("Need review", progress.to_review),
    count("Left to the model", progress.alone),
    progress.unscored > 0 && count("Not scored yet", progress.unscored),
  );
  byId("audit").textContent = findings(view.audit);
  fill("toggle-audit", isAudit ? "Leave the audit " : "Audit the model ", element("kbd", {}, "A"));
  byId("rescoring").textContent = view.failure || (view.is_current ? "" : "The model is catching up with your grades.");
}

function adviceFor({ progress, audit, grades_wanted: wanted }, tolerated) {
  if (progress.graded === progress.answers) {
    return ["You are done", "You have graded every answer. Download the scores.", true];
  }
  if (progress.unscored) {
    return ["Keep going", "The model is still reading some questions. You need not wait for it."];
  }
  if (wanted && progress.to_review) {
    return ["Keep going", `The model needs about ${counted(wanted, "more grade")}, good and poor, to learn your level.`];
  }
  if (progress.to_review) {
    return ["Keep going", `The model asks for you on ${counted(progress.to_review, "more answer")}.`];
  }
  if (audit.high <= tolerated) {
    return ["You can stop", `You very likely disagree with at most ${percent(tolerated)} of the rest.`, true];
  }
  if (audit.low > tolerated) {
    return ["Keep going", `You disagree with more than ${percent(tolerated)} of the rest. Grade more, then audit again.`];
  }
  const needs = audit.checked ? "more audited answers to tell" : "an audit to tell";
  return ["Time to audit", `Nothing needs review. It takes ${needs} whether the model can grade the rest alone.`];
}

function findings({ checked, disagreed, wrongly_accepted: wronglyAccepted, low, high }) {
  if (!checked) return "In an audit, you grade answers that are drawn at random from those left to the model.";
  const accepted = wronglyAccepted ? ` The model had accepted ${counted(wronglyAccepted, "wrong answer")}.` : "";
  return (
    `You disagreed with ${number(disagreed)} of ${counted(checked, "audited answer")}. ` +
    `For all that are left to the model, that means ${percent(low)} to ${percent(high)} (95% interval).${accepted}`
  );
}

function count(label, value) {
  return element("div", {}, element("dt", {}, label), element("dd", {}, number(value)));
}

function percent(share) {
  return `${Math.round(100 * share)}%`;
}
