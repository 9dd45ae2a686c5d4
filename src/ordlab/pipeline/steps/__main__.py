"""Run one job: `python -m ordlab.pipeline.steps STEP --data FILE ... --spec JSON`."""

import sys

from ordlab.pipeline import launcher

status = launcher.run_in_server(sys.argv[1:])
if status is None:
    from ordlab.pipeline.steps.command import main

    status = main(sys.argv[1:])
sys.exit(status)
