"""Step 2 of grading: what there is to say for and against an answer. Each module has a ``JUDGE``."""
