"""The pyfunc model. MLflow stores this file, not a pickle, and runs it on loading."""

from typing import Any

import mlflow
import pandas as pd

from sasgrade_core import Answer, Question, Scorer


class ScorerModel(mlflow.pyfunc.PythonModel):  # type: ignore[misc]
    def load_context(self, context: Any) -> None:
        self._scorer = Scorer.load(context.artifacts["bundle"])

    def predict(self, context: Any, model_input: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        """Takes the columns of the answers table, and gives those that a scored row gains."""
        # A gap turns a column of integers into floats, and 42 must not become "42.0".
        frame = pd.DataFrame(model_input).convert_dtypes().astype(object)
        rows = frame.where(frame.notna(), "").to_dict("records")
        questions = [_question(row) for row in rows]
        scales = {
            question: row["max_grade"] for question, row in zip(questions, rows, strict=True) if row.get("max_grade")
        }
        answers = [
            Answer(str(row["answer"]), question, max_grade=float(row.get("max_grade") or scales.get(question, 1)))
            for question, row in zip(questions, rows, strict=True)
        ]
        return pd.DataFrame([result.columns() for result in self._scorer.score_class(answers)], index=frame.index)


def _question(row: dict[str, Any]) -> Question:
    reference = row["reference"]
    references = tuple(reference) if pd.api.types.is_list_like(reference) else (str(reference),)
    prompt, text, question_id = (str(row.get(column, "")) for column in ("question", "text", "question_id"))
    return Question(references, prompt, text, question_id)


mlflow.models.set_model(ScorerModel())
