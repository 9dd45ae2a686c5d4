"""Sends Snakemake's progress to `ordlab compare`. Snakemake finds the plugin by its name.

Each event is one line of JSON on the standard output. Snakemake's usual log is left as it is.
"""

import json
from collections.abc import Iterable, Iterator
from logging import LogRecord
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

# This prefix tells events from other output, such as that of a cluster's submit command.
MARK = "ordlab-event "


class LogHandler(LogHandlerBase):
    writes_to_stream = writes_to_file = needs_rulegraph = False
    has_filter = has_formatter = True

    def emit(self, record: LogRecord) -> None:
        for event in _events(vars(record)):
            print(MARK + json.dumps(event), flush=True)


def _events(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    kind = record.get("event")
    if kind == LogEvent.RUN_INFO:
        yield {"done": 0, "total": record["stats"]["total"]}
    elif kind == LogEvent.PROGRESS:
        yield {"done": record["done"], "total": record["total"]}
    elif kind == LogEvent.JOB_ERROR:
        yield from ({"log": str(log)} for log in record["log"])
    elif kind == LogEvent.ERROR:
        yield {"error": str(record["msg"])}
    elif record.get("for_the_user"):
        yield {"message": str(record["msg"])}


def events_in(lines: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    mark = MARK.encode()
    return (json.loads(line.removeprefix(mark)) for line in lines if line.startswith(mark))
