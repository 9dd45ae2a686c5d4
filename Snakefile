# ordlab: `snakemake --cores 8 [quick | paper | audit | extended]`, or the path of one figure or
# table. The rule files tell the experiment in order; config/README.md explains the settings.

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/kernels.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/references.smk"


report: "workflow/captions/workflow.rst"


rule all:
    default_target: True
    input:
        report_files(config["study"]),


for study_name in plan.studies:

    rule:
        name:
            study_name
        input:
            report_files(study_name),


onstart:
    load_libraries_once()


onsuccess:
    announce_reports()
