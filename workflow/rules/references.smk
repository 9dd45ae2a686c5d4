# The committed reports. No study writes them, or a fresh clone would have nothing to do.

for study_name in plan.studies:

    rule:
        name:
            f"verify_{study_name}"
        input:
            report_files(study_name),
        log:
            f"results/logs/verify/{study_name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            python=python,
            spec=lambda wildcards: json.dumps({"step": "verify"}),
            report=report_folder,
            references=str(ROOT / "reports" / "reference"),
        shell:
            "{params.python} -m ordlab.pipeline.steps {params.spec:q} {params.report:q}"
            " --source={params.references:q} 2>&1 | tee {log:q}"


for reference, study_name in config["references"].items():

    rule:
        name:
            f"refresh_{reference}"
        input:
            report_files(study_name),
        log:
            f"results/logs/refresh/{reference}.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            report=report_folder,
            reference=f"reports/reference/{reference}",
        shell:
            "(rm -rf {params.reference:q} && mkdir -p {params.reference:q}"
            " && cp -R {params.report:q}/* {params.reference:q}) > {log:q} 2>&1"
