"""Grades for the tests of what follows grading."""

from sasgrade_core.grading.result import Grade


def grade_of(score=0.5, **fields):
    """On a scale of 1, with an interval that holds all of it."""
    usual = {"points": score, "low": 0, "high": 1, "accept": score > 0.5, "review_priority": 0.1, "grades_wanted": 0}
    usual |= {"mode": "class", "calibrated": True, "context": "", "marking": "partial"}
    return Grade(score, "m@1", "grader", **usual | fields)
