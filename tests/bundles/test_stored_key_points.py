"""``data/format-2-rubric.tar.xz`` holds a bundle of format 2, trained on 40 model-written totals for one rubric."""

import shutil

from sasgrade_core import Answer, Question, Scorer
from support import ROOT

POINTS = "Yeast releases gas", "Gluten traps the bubbles", "The oven sets the crumb"


def test_what_format_2_learnt_about_key_points_is_used(tmp_path):
    """Its teacher also takes "the mesh holds bubbles" for the second point, which the shipped weights do not."""
    shutil.unpack_archive(ROOT / "tests/data/format-2-rubric.tar.xz", tmp_path)
    asked = Question(("\n".join(POINTS),), id="q1")
    texts = "The mesh holds bubbles. I baked loaf 99", f"{POINTS[0]}. I baked loaf 99", "I baked loaf 99"
    results = Scorer.load(tmp_path / "bundle").score_class(Answer(text, asked, max_grade=4) for text in texts)
    assert [(result.points, result.calibrated) for result in results] == [(1, True), (2, True), (0, True)]
