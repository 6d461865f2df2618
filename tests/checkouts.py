"""A copy of the source that a test can edit and run."""

import os
import shutil
import subprocess
import sys

from support import ROOT, Project, Ran


class EditedProject(Project):
    """Its commands run on its own copy of the source."""

    def __init__(self, folder):
        super().__init__(folder)
        self.source = folder / "source"
        for package in ("sasgrade_core", "jobs/sasgrade_jobs"):
            target = self.source / package.removeprefix("jobs/")
            shutil.copytree(ROOT / package, target)

    def edit(self, path, old, new):
        text = (self.source / path).read_text()
        assert old in text
        (self.source / path).write_text(text.replace(old, new))

    def run(self, *arguments):
        return self.sasgrade(*arguments, "--registry", self.registry)

    def sasgrade(self, *arguments):
        command = [sys.executable, "-m", "sasgrade_jobs", *map(str, arguments)]
        environment = os.environ | {"PYTHONPATH": str(self.source)}
        ran = subprocess.run(command, cwd=self.source, env=environment, capture_output=True, text=True)
        return Ran(ran.returncode, ran.stdout, ran.stderr)
