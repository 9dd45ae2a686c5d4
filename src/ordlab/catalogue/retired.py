"""Experiments that the audit once had. A stored config may change one, and so needs the rest."""

from ordlab.catalogue.entries import Config

_SMALL_BENCHMARKS = {
    "protocol": "lvq",
    "datasets": ["pyrimidines", "machine", "boston", "abalone"],
    "methods": ["omlvq", "ogmlvq"],
    "splits": 20,
}
RETIRED: Config = {
    "lvq-equal-width": _SMALL_BENCHMARKS | {"binning": {"rule": "equal-width", "bins": 10}},
    "lvq-five-classes": _SMALL_BENCHMARKS | {"binning": {"rule": "equal-frequency", "bins": 5}},
    "kernel-unscaled": {
        "protocol": "kernel",
        "datasets": [
            *("contact-lenses", "pasture", "swd", "eucalyptus"),
            *("lev", "automobile", "machine", "stock"),
        ],
        "methods": ["uokl-unscaled"],
        "splits": 30,
    },
}


def retired_named_in(changes: Config) -> Config:
    """The retired experiments that a study of the user's names as its audit's, ready to merge."""
    studies = changes.get("studies")
    if not isinstance(studies, dict):  # the schema will say so
        return {}
    named = {
        name: {key: RETIRED[key] for key in RETIRED if key in study["experiments"]}
        for name, study in studies.items()
        if isinstance(study, dict) and isinstance(study.get("experiments"), dict)
        if name == "audit" or study.get("extends") == "audit"
    }
    return {"studies": {name: {"experiments": found} for name, found in named.items() if found}}
