# Snakemake applies this to every run, on top of --profile, so it names no cores or resources.

scheduler: greedy  # several times cheaper than the default, and as good for these jobs
rerun-triggers: [mtime, params]  # code and settings are in the artefacts' names already
keep-going: true
show-failed-logs: true

# After a crash, run the same command again. Writes are atomic, and the workflow's own lock is
# released when its process ends.
rerun-incomplete: true
nolock: true
