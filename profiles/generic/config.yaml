# snakemake --profile profiles/generic paper
# Keep the submit command of your scheduler. Its queue and project flags go in there too.

executor: cluster-generic

# SGE, where memory is per slot. The request is for resident memory: see docs/cluster.md if your
# site demands h_vmem.
cluster-generic-submit-cmd: >-
  qsub -terse -cwd -V -j y -o results/logs -pe smp {threads}
  -l h_rt=$(({resources.runtime} * 60))
  -l mem_free=$(({resources.mem_mb} / {threads}))M,h_rss=$(({resources.mem_mb} / {threads}))M
cluster-generic-cancel-cmd: qdel

# PBS
# cluster-generic-submit-cmd: >-
#   qsub -V -j oe -o results/logs -l select=1:ncpus={threads}:mem={resources.mem_mb}mb
#   -l walltime=$(({resources.runtime} * 60))
# cluster-generic-cancel-cmd: qdel

# LSF
# cluster-generic-submit-cmd: >-
#   bsub -o results/logs/%J.out -n {threads} -R "span[hosts=1]" -M {resources.mem_mb}MB
#   -W {resources.runtime} <

jobs: 100
local-cores: 2
retries: 2  # each asks for twice the time and memory
latency-wait: 60

# The short jobs that lead up to a fit, or follow from it, share its submission.
groups: [learn_kernels=fit, combine_kernels=fit, train=fit, refit=fit]
