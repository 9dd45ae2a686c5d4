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
            step=step,
            stamp=report_stamp(study_name),
            references=str(ROOT / "reports" / "reference"),
        shell:
            "{params.step} verify --report {params.stamp:q} --source={params.references:q}"
            " 2>&1 | tee {log:q}"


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
            step=step,
            stamp=report_stamp(study_name),
            reference=f"reports/reference/{reference}",
        shell:
            "{params.step} refresh --report {params.stamp:q} --output {params.reference:q}"
            " > {log:q} 2>&1"
