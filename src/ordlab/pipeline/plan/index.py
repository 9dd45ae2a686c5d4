"""The planned artefacts, looked up by the rules' wildcards."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from ordlab.catalogue.entries import Config
from ordlab.errors import InputError
from ordlab.pipeline.cache import status
from ordlab.pipeline.cache.layout import block_path, block_range, cover
from ordlab.pipeline.plan.artefact import Artefact
from ordlab.pipeline.plan.studies import StudyPlan
from ordlab.pipeline.plan.tasks import raw_artefact


class Plan:
    """Starts empty, and grows as targets are added. Results in `discarded` count as deleted."""

    def __init__(self, config: Config, discarded: Collection[Path] = ()) -> None:
        self.config = config
        self.studies = {name: StudyPlan(config, name, discarded) for name in config["studies"]}
        self._by_name: dict[str, Artefact] = {}

    def __getitem__(self, name: str) -> Artefact:
        # A cluster's job names its own artefact and no study, so look through one after another.
        for study in self.studies.values():
            if name not in self._by_name:
                with suppress(InputError):  # a mistake in another study is not this job's concern
                    self.add([study.page])
        if name not in self._by_name:
            raise InputError(
                f"No study needs {name}. If the code, the config or a table changed while "
                "the workflow was running, run it again."
            )
        return self._by_name[name]

    def downloads(self) -> list[Artefact]:
        """The file of every published data set, in each of its readings."""
        return [
            raw_artefact(self.config, name, reading)
            for name, entry in self.config["datasets"].items()
            if "sha256" in entry
            for reading in [None, *entry.get("readings", {})]
        ]

    def add(self, artefacts: Iterable[Artefact]) -> None:
        for artefact in artefacts:
            if artefact.name not in self._by_name:
                self._by_name[artefact.name] = artefact
                for sources in artefact.inputs.values():
                    self.add(sources)

    def inputs(self, name: str, role: str, block: str | None = None) -> list[str]:
        """The files that the job of an artefact, or of one block of it, reads in one role."""
        files = []
        for source in self[name].inputs.get(role, []):
            if not source.in_blocks:
                files.append(source.path)
                continue
            splits = block_range(block) if block else range(source.n_splits)
            blocks = cover(source.path, splits, self.config["block_size"])
            files += [block_path(source.path, each) for each in blocks]
        return list(dict.fromkeys(map(str, files)))

    def output(self, name: str, block: str | None = None) -> Path:
        path = self[name].path
        return block_path(path, block_range(block)) if block else path

    def is_finished(self, name: str, block: str | None = None) -> bool:
        output = self.output(name, block)
        return output.exists() and not status.has_failures(output)

    def results_of(self, method: str) -> set[Path]:
        """The folders of a method's kernels and fits, in all studies and under any settings."""
        self.add(study.page for study in self.studies.values())
        return {
            folder
            for artefact in self._by_name.values()
            if artefact.spec.get("step") in ("learn_kernels", "train", "run_command")
            and artefact.label == f"{artefact.inputs['data'][0].label}-{method}"
            for folder in artefact.path.parent.glob(f"{artefact.label}-{'?' * 12}")
        }
