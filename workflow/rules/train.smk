# Training. One job is one data set, one method and one block of splits.


rule compile:
    """Compile a family of methods with numba once, ahead of the jobs that use them."""
    output:
        "results/compiled/{name}.npz",
    log:
        "results/logs/compile/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step,
        spec=spec,
    shell:
        "{params.step} compile --spec {params.spec:q} --output {output:q} > {log:q} 2>&1"


rule train:
    """Tune hyperparameters on the training rows, fit, and predict the test rows."""
    input:
        data=cached("data"),
        splits=cached("splits"),
        kernels=cached("kernels"),
        compiled=cached("compiled"),
        retry=if_it_failed,
    output:
        "results/fits/{name}/{block}.npz",
    log:
        "results/logs/train/{name}-{block}.log",
    wildcard_constraints:
        name=fits_of_all_but(OWN_NEEDS),
    conda:
        ENVIRONMENT
    threads: threads_needed
    resources:
        mem_mb=memory_needed,
        runtime=minutes_needed,
    params:
        step=step,
        kind=estimator_or_command,
        spec=spec,
        source=source,
    shell:
        "{params.step} {params.kind} --data {input.data:q} --splits {input.splits:q}"
        " --kernels {input.kernels:q} --source={params.source:q}"
        " --spec {params.spec:q} --threads {threads} --output {output:q} > {log:q} 2>&1"


# The same rule, with a method's own environment and resources.
for method, entry in OWN_NEEDS.items():

    rule:
        name:
            f"train_{method}"
        input:
            data=cached("data"),
            splits=cached("splits"),
            kernels=cached("kernels"),
            compiled=cached("compiled"),
            retry=if_it_failed,
        output:
            "results/fits/{name}/{block}.npz",
        log:
            "results/logs/train/{name}-{block}.log",
        wildcard_constraints:
            name=fits_of([method]),
        conda:
            environment_of(entry)
        threads: threads_needed
        resources:
            **resources_of(entry),
        params:
            step=training_step,
            kind=estimator_or_command,
            spec=spec,
            source=source,
        shell:
            "{params.step} {params.kind} --data {input.data:q} --splits {input.splits:q}"
            " --kernels {input.kernels:q} --source={params.source:q}"
            " --spec {params.spec:q} --threads {threads} --output {output:q} > {log:q} 2>&1"


rule refit:
    """Refit the best candidates (the LVQ paper's Tables 5 and 6, Figures 6 and 7)."""
    input:
        data=cached("data"),
        splits=cached("splits"),
        fits=cached("fits"),
        retry=if_it_failed,
    output:
        "results/refits/{name}/{block}.npz",
    log:
        "results/logs/refit/{name}-{block}.log",
    conda:
        ENVIRONMENT
    threads: threads_needed
    resources:
        mem_mb=memory_needed,
        runtime=minutes_needed,
    params:
        step=step,
        spec=spec,
    shell:
        "{params.step} refit --data {input.data:q} --splits {input.splits:q}"
        " --fits {input.fits:q}"
        " --spec {params.spec:q} --threads {threads} --output {output:q} > {log:q} 2>&1"
