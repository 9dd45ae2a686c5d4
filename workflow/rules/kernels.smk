# Kernel label decompositions, stored as widths and weights.


rule learn_kernels:
    """Learn the widths of each decomposition's kernel by centred alignment."""
    input:
        data=cached("data"),
        splits=cached("splits"),
        retry=if_it_failed,
    output:
        "results/widths/{name}/{block}.npz",
    log:
        "results/logs/learn_kernels/{name}-{block}.log",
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
        "{params.step} learn_kernels --data {input.data:q} --splits {input.splits:q}"
        " --spec {params.spec:q} --threads {threads} --output {output:q} > {log:q} 2>&1"


rule combine_kernels:
    """Solve the QP for the weights of the decompositions' kernels."""
    input:
        data=cached("data"),
        splits=cached("splits"),
        widths=cached("widths"),
        retry=if_it_failed,
    output:
        "results/kernels/{name}/{block}.npz",
    log:
        "results/logs/combine_kernels/{name}-{block}.log",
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
        "{params.step} combine_kernels --data {input.data:q} --splits {input.splits:q}"
        " --widths {input.widths:q}"
        " --spec {params.spec:q} --threads {threads} --output {output:q} > {log:q} 2>&1"


rule complexity:
    """Measure how hard each decomposition is (the kernel paper's Table 5)."""
    input:
        data=cached("data"),
    output:
        "results/complexity/{name}.npz",
    log:
        "results/logs/complexity/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step,
        spec=spec,
    shell:
        "{params.step} complexity --data {input.data:q}"
        " --spec {params.spec:q} --output {output:q} > {log:q} 2>&1"


rule illustrate:
    """Compute the toy examples (the kernel paper's Figures 1 and 2)."""
    output:
        "results/illustrations/{name}.npz",
    log:
        "results/logs/illustrate/{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        step=step,
        spec=spec,
    shell:
        "{params.step} illustrate --spec {params.spec:q} --output {output:q} > {log:q} 2>&1"
