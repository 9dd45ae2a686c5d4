# From stored predictions to a report. Nothing here trains.


rule evaluate:
    """Score every stored prediction."""
    input:
        study_sources,
    output:
        "results/scores/{name}.npz",
    log:
        "results/logs/evaluate/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        python=python,
        spec=spec,
    shell:
        STEP


rule tables:
    """Render summary.csv and the tables."""
    input:
        study_sources,
    output:
        "results/tables/{name}.npz",
    log:
        "results/logs/tables/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        python=python,
        spec=spec,
    shell:
        STEP


rule figures:
    """Render the figures."""
    input:
        study_sources,
    output:
        "results/figures/{name}.npz",
    log:
        "results/logs/figures/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        python=python,
        spec=spec,
    shell:
        STEP


for study_name, study in plan.studies.items():

    rule:
        name:
            f"page_{study_name}"
        input:
            report_sources(study_name),
        output:
            report(
                study.directory / "index.html",
                caption="../captions/page.rst",
                category=study_name,
            ),
            report(
                study.directory / "summary.csv",
                caption="../captions/summary.rst",
                category=study_name,
            ),
            stamp=study.stamp,
        log:
            f"results/logs/page/{study.report.name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            python=python,
            spec=lambda wildcards, text=study.report.spec_text: text,
        shell:
            "{params.python} -m ordlab.pipeline.steps {params.spec:q} {output.stamp:q} > {log:q} 2>&1"
