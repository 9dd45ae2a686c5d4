# The committed reports. No study writes them, or a fresh clone would have nothing to do.

for study_name, study in plan.studies.items():

    rule:
        name:
            f"verify_{study_name}"
        input:
            report=study.stamp,
        log:
            f"results/logs/verify/{study_name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            step=step,
            references=str(ROOT / "reports" / "reference"),
        shell:
            "{params.step} verify --report {input.report:q} --source={params.references:q}"
            " 2>&1 | tee {log:q}"


for reference, study_name in config["references"].items():

    rule:
        name:
            f"refresh_{reference}"
        input:
            report=plan.studies[study_name].stamp,
        log:
            f"results/logs/refresh/{reference}.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            step=step,
            reference=f"reports/reference/{reference}",
        shell:
            "{params.step} refresh --report {input.report:q} --output {params.reference:q}"
            " > {log:q} 2>&1"
