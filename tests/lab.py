"""Runs the workflow on a small study, for the tests in tests/pipeline/workflow."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from forked_snakemake import ForkedSnakemake
from support import graded_data

from ordlab.catalogue.entries import merge
from ordlab.pipeline.cache import store
from ordlab.pipeline.cache.layout import block_path
from ordlab.pipeline.steps.job import Job

REPOSITORY = Path(__file__).parents[1]

CONFIG = {
    "study": "small",
    "datasets": {"toy": {"path": "toy.csv", "target": "grade"}},
    "methods": {
        "lvq": {"estimator": "ordlab.OGMLVQ", "params": {"epochs": 3}, "grid": {"l_min": [0, 1]}}
    },
    "studies": {
        "small": {
            "experiments": {
                "trial": {
                    "protocol": "kernel",
                    "datasets": ["toy"],
                    "methods": ["lvq", "msokl"],
                    "splits": 3,
                }
            }
        }
    },
}


def read_folder(folder, n_splits):
    return store.read_blocks(folder.glob("[!.]*.npz"), range(n_splits))


def build(plan, artefact, output):
    """Run the steps that lead to an artefact in this process, without Snakemake."""
    plan.add([artefact])
    inputs = defaultdict(list)
    for role in artefact.inputs.keys() - {"compiled"}:
        for source in artefact.inputs[role]:
            path = source.path
            path = block_path(path, range(source.n_splits)) if source.in_blocks else path
            if not path.exists():
                build(plan, source, path)
        inputs[role] = list(map(Path, plan.inputs(artefact.name, role)))
    output.parent.mkdir(parents=True, exist_ok=True)
    step = import_module(f"ordlab.pipeline.steps.{artefact.spec['step']}")
    step.run(Job(output, json.loads(artefact.spec_text), inputs, source=artefact.source))


def trial(**changes):
    return {"studies": {"small": {"experiments": {"trial": changes}}}}


class Lab:
    def __init__(self, folder, study="small"):
        self.folder = folder
        self.root = REPOSITORY
        self.environment = {}
        self.report = folder / "reports" / study
        self.summary = self.report / "summary.csv"

    def create(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        X, ranks = graded_data(n_rows=60, noise=0.8)
        table = pd.DataFrame(X.round(4), columns=list("abcd")).assign(grade=ranks)
        table.loc[::7, "b"] = np.nan
        table.to_csv(self.folder / "toy.csv", index=False)
        self.configure({})

    def configure(self, changes):
        (self.folder / "small.yaml").write_text(yaml.safe_dump(merge(CONFIG, changes)))

    def copy_repository(self):
        """Run the Snakefile of a copy, with the ordlab that is installed."""
        self.root = self.folder.parent / "repository"
        for part in ("src", "workflow", "config", "profiles", "envs"):
            caches = shutil.ignore_patterns("__pycache__")
            shutil.copytree(REPOSITORY / part, self.root / part, ignore=caches)
        shutil.copy(REPOSITORY / "Snakefile", self.root)

    def start(self, *arguments, from_scratch=False, preexec_fn=None):
        """Start Snakemake in a fork of this process, or `from_scratch` as a user's shell would."""
        snakefile = f"--snakefile={self.root / 'Snakefile'}"
        arguments = [snakefile, "--configfile=small.yaml", "--cores=2", *arguments]
        if not from_scratch and sys.platform == "linux":
            return ForkedSnakemake(arguments, self.folder, self.environment, preexec_fn)
        return subprocess.Popen(
            [sys.executable, "-m", "snakemake", *arguments],
            cwd=self.folder,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            preexec_fn=preexec_fn,
        )

    def run(self, *arguments, fails=False, **options):
        process = self.start(*arguments, **options)
        output = process.communicate()[0]
        assert bool(process.returncode) == fails, output
        return output

    def pending(self, *arguments):
        """How many jobs of each rule a run would start."""
        rules = re.findall(r"^(?:local)?rule (\w+):", self.run("--dry-run", *arguments), re.M)
        return Counter(rule for rule in rules if rule != "all")

    def forecasts(self):
        """Every stored probability, by method and split."""
        return {
            (folder.name, split): record["probabilities"].tolist()
            for folder in (self.folder / "results" / "fits").iterdir()
            for split, record in enumerate(read_folder(folder, 3))
        }

    def assert_same_results(self, other):
        assert self.forecasts() == other.forecasts()
        assert (self.report / "splits.csv").read_text() == (other.report / "splits.csv").read_text()
