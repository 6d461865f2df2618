"""Profiles and grades of small courses on a base."""

import shutil

from support import SAMPLES

GATE_SET = SAMPLES / "answers.csv"
LENIENT = "max_drop = 2\nmax_flips = 1\nmax_rmse_rise = 1\nmax_error_rise = 1"


def write_course(folder, name, base, gate=LENIENT):
    """Its profile goes into ``folder``, and its grades beside that folder."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder.parent / f"grades/{name}").exists():
        shutil.copytree(SAMPLES / "training", folder.parent / f"grades/{name}")
    text = f'name = "{name}"\nbase = "{base}"\ngrader = {{}}\nanswers = [{{path = "../grades/{name}"}}]\n'
    text += "data_gate.enabled = false\n"  # These tests are about what comes after it.
    if gate is not None:
        text += f'[gate]\nanswers = [{{path = "{GATE_SET}"}}]\n{gate}\n'
    (folder / f"{name}.toml").write_text(text)


def regrade(folder, name, rows=slice(1, 2)):
    """Turns the grades of these rows upside down."""
    file = folder.parent / f"grades/{name}/answers.csv"
    lines = file.read_text().splitlines()
    lines[rows] = [f"{line[:-3]}{5 - int(line[-3])},5" for line in lines[rows]]
    staged = file.with_name(".new")
    staged.write_text("\n".join(lines) + "\n")
    staged.replace(file)
