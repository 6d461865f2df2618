"""What the docs report. Run each from the root of the repository, with ``python -m``."""
