# From a published file, or a table of your own, to train/test splits.


rule download:
    """Fetch a data file from the mirror, a wheel or its URL, and check it."""
    input:
        sources,
    output:
        "results/raw/{name}.npz",
    log:
        "results/logs/download/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        python=python,
        spec=spec,
        source=download_source,
    shell:
        STEP_WITH_SOURCE


rule discretise:
    """Read a table and put its target on a scale of grades."""
    input:
        sources,
    output:
        "results/data/{name}.npz",
    log:
        "results/logs/discretise/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        python=python,
        spec=spec,
        source=table_path,
    shell:
        STEP_WITH_SOURCE


rule split:
    """Draw the splits, which are the same for every method."""
    input:
        sources,
    output:
        "results/splits/{name}/{block}.npz",
    log:
        "results/logs/split/{name}-{block}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        python=python,
        spec=spec,
    shell:
        STEP


rule mirror:
    """Fill $ORDLAB_DATA_MIRROR (or results/mirror) with every published data file."""
    input:
        [artefact.path for artefact in plan.downloads.values()],
    log:
        "results/logs/mirror.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        python=python,
        spec=lambda wildcards, input: json.dumps({"step": "mirror", "raw": list(input)}),
        folder=os.environ.get("ORDLAB_DATA_MIRROR") or "results/mirror",
    shell:
        "{params.python} -m ordlab.pipeline.steps {params.spec:q} {params.folder:q} > {log:q} 2>&1"
