# From scores to a report, or to one of its files.
#
# `update` keeps Snakemake from deleting the old files before a job, which swaps them itself.


rule tables:
    """Write summary.csv and the tables."""
    input:
        scores=latest("scores"),
    output:
        "results/tables/{name}.npz",
    log:
        "results/logs/tables/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step,
        spec=spec,
    shell:
        "{params.step} render --scores {input.scores:q}"
        " --spec {params.spec:q} --output {output:q} > {log:q} 2>&1"


rule figures:
    """Draw the figures."""
    input:
        scores=latest("scores"),
    output:
        "results/figures/{name}.npz",
    log:
        "results/logs/figures/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step,
        spec=spec,
    shell:
        "{params.step} render --scores {input.scores:q}"
        " --spec {params.spec:q} --output {output:q} > {log:q} 2>&1"


for study_name, study in plan.studies.items():

    rule:
        name:
            f"page_{study_name}"
        input:
            scores=part_of_page(study_name, "scores"),
            tables=part_of_page(study_name, "tables"),
            figures=part_of_page(study_name, "figures"),
            rerun=if_report_is_outdated(study_name),
        output:
            report(
                update(study.directory / "index.html"),
                caption="../captions/page.rst",
                category=study_name,
            ),
            linked_reports(study_name),
            report(
                update(study.directory / "summary.csv"),
                caption="../captions/summary.rst",
                category=study_name,
            ),
            update(study.directory / "splits.csv"),
            update(study.directory / "per-split" / "scores.csv"),
            update(study.directory / "per-split" / "parameters.csv"),
            update(study.directory / "per-split" / "predictions.csv.gz"),
        log:
            f"results/logs/page/{study_name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            step=step,
            spec=page_spec(study_name),
            stamp=report_stamp(study_name),
        shell:
            "{params.step} page --scores {input.scores:q} --tables {input.tables:q}"
            " --figures {input.figures:q}"
            " --spec {params.spec:q} --output={params.stamp:q} > {log:q} 2>&1"


rule one_figure:
    """Draw one figure, such as reports/paper/lvq/figure-6.png, from the fits that it shows."""
    input:
        scores=scores_shown,
        rerun=if_file_is_outdated,
    output:
        update("{file}"),
    log:
        "results/logs/one_figure/{file}.log",
    wildcard_constraints:
        file=report_file_pattern(FIGURE_SUFFIXES),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step,
        spec=file_spec,
        stamp=file_stamp,
    shell:
        "{params.step} one_file --scores {input.scores:q}"
        " --spec {params.spec:q} --output={params.stamp:q} > {log:q} 2>&1"


rule one_table:
    """Write one table, such as reports/paper/kernel/table-3.tex, from the fits that it shows."""
    input:
        scores=scores_shown,
        rerun=if_file_is_outdated,
    output:
        update("{file}"),
    log:
        "results/logs/one_table/{file}.log",
    wildcard_constraints:
        file=report_file_pattern(TABLE_SUFFIXES),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step,
        spec=file_spec,
        stamp=file_stamp,
    shell:
        "{params.step} one_file --scores {input.scores:q}"
        " --spec {params.spec:q} --output={params.stamp:q} > {log:q} 2>&1"
