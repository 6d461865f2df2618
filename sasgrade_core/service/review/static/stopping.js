// How far the review has come, and what is left to read.

import { byId, counted, element, fill, number } from "./elements.js";

export function showStopping(view) {
  const { progress, check } = view;
  const [advice, reason] = adviceFor(view);
  byId("advice").textContent = advice;
  byId("reason").textContent = reason;
  byId("stopping").classList.toggle("good", view.stage === "done");
  Object.assign(byId("progress"), { max: progress.graded + progress.to_read || 1, value: progress.graded });
  fill(
    "counts",
    count("Graded by you", number(progress.graded)),
    view.stage !== "done" && count("Left to read", `about ${number(progress.to_read)}`),
    progress.unscored > 0 && count("Not scored yet", number(progress.unscored)),
  );
  const drawn = `You have graded ${counted(check.draws, "drawn answer")}, and the model had ${number(check.errors)} wrong.`;
  byId("check").textContent = check.draws && view.stage !== "done" ? drawn : "";
  byId("download-statement").hidden = view.stage !== "done";
  byId("rescoring").textContent = view.failure || (view.is_current ? "" : "The model is catching up with your grades.");
}

function adviceFor({ stage, check, statement }) {
  const share = `${number(100 * check.max_error)}%`;
  if (stage === "done") return ["You are done", statement];
  if (stage === "scoring") return ["Read the doubtful answers", "The model is still reading some questions. You need not wait."];
  if (stage === "all") {
    return ["Read them all", `As things stand, that is about as quick as showing that at most ${share} of the rest are wrong.`];
  }
  if (stage === "check") {
    return ["Check the rest at random", `This goes on until it is 95% sure that at most ${share} of the rest are wrong.`];
  }
  return check.draws
    ? ["Read more doubtful answers", "The check has found too many errors to pass soon. It goes on after these."]
    : ["Read the doubtful answers", "The model learns from each grade. A random check of the rest comes next."];
}

function count(label, value) {
  return element("div", {}, element("dt", {}, label), element("dd", {}, value));
}
