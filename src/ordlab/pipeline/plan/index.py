"""Every artefact of every study, looked up by the rules' wildcards."""

from pathlib import Path

from ordlab.catalogue.entries import Config
from ordlab.errors import InputError
from ordlab.pipeline.cache.layout import block_path, block_range, cover
from ordlab.pipeline.plan.artefact import Artefact
from ordlab.pipeline.plan.studies import plan_study
from ordlab.pipeline.plan.tasks import raw_artefact


class Plan:
    def __init__(self, config: Config) -> None:
        self.block_size: int = config["block_size"]
        self.studies = {name: plan_study(config, name) for name in config["studies"]}
        self.downloads = {
            name: raw_artefact(config, name)
            for name, entry in config["datasets"].items()
            if "path" not in entry
        }
        self._by_name: dict[str, Artefact] = {}
        self._add(list(self.downloads.values()))
        for study in self.studies.values():
            self._add([study.report, *(artefact for artefact, _ in study.needs)])

    def __getitem__(self, name: str) -> Artefact:
        if name not in self._by_name:
            raise InputError(
                f"No study needs {name}. If the code, the config or a table changed while "
                "the workflow was running, run it again."
            )
        return self._by_name[name]

    def inputs(self, name: str, block: str | None = None) -> list[str]:
        """The artefacts that the job of one artefact, or of one block of it, reads.

        A user's table is not listed: Snakemake would read `<a>` or `{a}` in its name as syntax.
        """
        artefact = self[name]
        splits = block_range(block) if block else range(0)
        files = [file for source in artefact.inputs for file in self._files(source, splits)]
        output = block_path(artefact.path, splits) if block else artefact.path
        # Snakemake redoes a finished job if a missing input of it is built for another's sake.
        return [file for file in files if Path(file).exists()] if output.exists() else files

    def study_inputs(self, name: str) -> list[str]:
        """The files that a study's scores and report are read from.

        These jobs are redone when an input is newer, so even a finished one lists them all.
        """
        needs = self.studies[self[name].label].needs
        files = [file for artefact, count in needs for file in self._files(artefact, range(count))]
        for source in self[name].inputs:
            files += [str(artefact.path) for artefact in (source, *source.inputs)]
        return list(dict.fromkeys(files))

    def _files(self, artefact: Artefact, splits: range) -> list[str]:
        if not artefact.in_blocks:
            return [str(artefact.path)]
        blocks = cover(artefact.path, splits, self.block_size)
        return [str(block_path(artefact.path, block)) for block in blocks]

    def _add(self, artefacts: list[Artefact]) -> None:
        for artefact in artefacts:
            if artefact.name not in self._by_name:
                self._by_name[artefact.name] = artefact
                self._add(artefact.inputs)
