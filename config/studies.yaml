# Each study is a target: `snakemake --cores 8 paper`.

studies:
  quick:
    title: Quick study
    note: >-
      This is not the papers' full protocol: it uses nine of their data sets and three splits of
      each, so its figures are rough. `snakemake --cores 8 paper` runs the full one.
    experiments:
      lvq:
        protocol: lvq
        datasets: [machine, boston, abalone, cars, redwine]
        methods: &lvq-methods [mlvq, gmlvq, omlvq, ogmlvq]
        splits: 3
        l_min_sweep: &l-min-sweep  # Tables 5 and 6
          datasets: [cars, redwine, pyrimidines, abalone]
          methods: [omlvq, ogmlvq]
        learning_curves: &learning-curves  # Figures 6 and 7
          abalone: [mlvq, omlvq]
          boston: [gmlvq, ogmlvq]
      kernel:
        protocol: kernel
        datasets: [contact-lenses, swd, lev, automobile, machine]
        methods: &kernel-methods [svorim, uokl, msokl]
        splits: 3
        complexity: &complexity [automobile, eucalyptus, machine]  # Table 5
        illustrations: true  # Figures 1 and 2

  paper:
    title: Both papers, under their full protocols
    experiments:
      lvq:
        protocol: lvq
        datasets: &lvq-datasets
          [pyrimidines, machine, boston, abalone, bank, computer, california, census, cars, redwine]
        methods: *lvq-methods
        splits: 20
        l_min_sweep: *l-min-sweep
        learning_curves: *learning-curves
      kernel:
        protocol: kernel
        datasets: &kernel-datasets
          [contact-lenses, pasture, swd, eucalyptus, lev, automobile, machine, stock]
        methods: *kernel-methods
        splits: 30
        complexity: *complexity
        illustrations: true

  audit:
    title: Both papers, under their full protocols, with an audit
    extends: paper
    experiments:
      lvq:
        ruled_out:
          - datasets: &small-benchmarks [pyrimidines, machine, boston, abalone]
            text: >-
              Ten bins of plainly equal width, under other search grids, matched 1 of
              the 16 errors of Tables 2 and 3 and fell below the other 15 (machine's MAE was 0.21
              to 0.23 against 0.63 to 0.66).
          - datasets: *small-benchmarks
            text: >-
              Five equally full grades, under other search grids, matched 4 of those
              16 errors, fell below 11 and missed 1; the paper says throughout that it used ten.
          - datasets: [redwine]
            text: >-
              On four splits, neither learner got below an MZE of 0.38 or an MAE of 0.42 with up to
              a prototype for every row, 300 epochs, a metric of rank 3, inputs scaled to [0, 1],
              or even the hyperparameters chosen on the test rows. A random forest gets 0.31 and 0.35,
              so the data do allow the printed errors.
      kernel:
        ruled_out:
          - datasets: [pasture, eucalyptus, automobile, machine, stock]
            text: >-
              UOKL without our rescaling of the kernel matched none of the ten errors that the main
              run betters, and lost both matches on SWD.
          - datasets: [pasture]
            text: >-
              MSOKL's MAE stayed between 0.22 and 0.27 with a shorter or longer ascent, other
              starting widths, no rescaling, or other scalings of the inputs. It came near the
              printed 0.152 only when test rows were used, to choose C (0.18) or to learn the kernel
              (0.13), which does not show that the authors did so.
      lvq-equal-length:
        variant:
          of: lvq
          name: Equal-length labels
          note: >-
            The paper says that it cut each target into ten equally full grades. Chu and Ghahramani
            (2005) published these four sets, at the same split sizes, with grades of about equal
            length instead. This variant takes their labels, and keeps our inputs and splits.
        protocol: lvq
        datasets: *small-benchmarks
        reading: equal-length
        methods: [omlvq, ogmlvq]
        splits: 20
        l_min_sweep: *l-min-sweep
      lvq-indicators:
        variant:
          of: lvq
          name: Cars as indicators
          note: >-
            The paper does not say how it coded the six attributes of cars. The main run numbers
            the levels of each in their natural order; this variant gives each level a column.
        protocol: lvq
        datasets: [cars]
        reading: indicators
        methods: [omlvq, ogmlvq]
        splits: 20
        l_min_sweep: *l-min-sweep
      kernel-narrow-start:
        variant:
          of: kernel
          name: UOKL from a narrow start
          note: >-
            The paper does not say where the ascent of the widths starts. From a width of 0.1 the
            kernel can be so near the identity that the gradient vanishes, and nothing is learnt.
          stands_for: {uokl-narrow: uokl}
        protocol: kernel
        datasets: *kernel-datasets
        methods: [uokl-narrow]
        splits: 30

  development-tables:
    title: The development tables
    note: >-
      Neither paper uses these tables. The search space of the LVQ learners and the members of
      AutoOrdinal were chosen on them, so those methods' results here are optimistic.
    experiments:
      development:
        protocol: development-tables
        datasets: [tae, newthyroid, cleveland, obesity, hepatitis, student, maternal, cmc, nursery,
                   support, credit, whitewine, era, esl, balance-scale]
        methods: [median, proportionalodds, mlvq, gmlvq, omlvq, ogmlvq, softolvq, svorim, msokl,
                  gpor, ordinalforest, auto]
        splits: 5

  extended:
    title: Every method on every data set
    note: >-
      This is not the papers' full protocol: it uses ten splits of each data set, three of the four
      largest, and narrower searches on the larger ones. Three of its sets (era, esl and
      balance-scale) are development tables, on which some methods' settings were chosen, so they
      are no independent test.
    experiments:
      lvq:
        protocol: lvq
        datasets: *lvq-datasets
        methods: &all-methods
          [mlvq, gmlvq, omlvq, ogmlvq, svorim, svorex, redsvm, kdlor, uokl, msokl, kernelogmlvq,
           softolvq, gpor, proportionalodds, weightedlogitboost, ordinalforest, ordinalboosting,
           cumulativeboosting, auto]
        splits: 10
        splits_for: {bank: 3, computer: 3, california: 3, census: 3}
      kernel:
        protocol: kernel
        datasets: [contact-lenses, pasture, swd, eucalyptus, lev, automobile, machine, stock,
                   era, esl, balance-scale]
        methods: *all-methods
        splits: 10
