# From stored predictions to scores. Nothing from here on trains.


rule evaluate:
    """Score every prediction, and keep the scores with all else that a report shows."""
    input:
        data=latest("data"),
        splits=latest("splits"),
        fits=latest("fits"),
        refits=latest("refits"),
        complexity=latest("complexity"),
        illustrations=latest("illustrations"),
    output:
        "results/scores/{name}.npz",
    log:
        "results/logs/evaluate/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step,
        spec=spec,
    shell:
        "{params.step} evaluate --data {input.data:q} --splits {input.splits:q}"
        " --fits {input.fits:q} --refits {input.refits:q} --complexity {input.complexity:q}"
        " --illustrations {input.illustrations:q}"
        " --spec {params.spec:q} --output {output:q} > {log:q} 2>&1"
