methods:
  svorim:
    label: SVORIM
    chosen: &paper-grid >-
      up to 900 training rows the grid is the kernel paper's own. The narrower one for more rows was
      picked while looking at other splits of the papers' data sets.
    estimator: ordlab.SVORIM
    # The kernel paper's search.
    grid: &powers_of_ten
      C: [0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0]
      gamma: [0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0]
    by_size: &gaussian_tiers
      # Finer steps around gamma = 1 / columns. A wide kernel needs a larger C than a narrow one.
      - above: 900
        grid:
          - {gamma: [0.001], C: [3.0, 10.0, 30.0, 100.0]}
          - {gamma: [0.003], C: [1.0, 3.0, 10.0, 30.0]}
          - {gamma: [0.01], C: [1.0, 3.0, 10.0, 30.0, 100.0]}
          - {gamma: [0.03], C: [0.3, 1.0, 3.0, 10.0, 30.0]}
          - {gamma: [0.1], C: [0.3, 1.0, 3.0, 10.0]}
          - {gamma: [0.3], C: [0.3, 1.0, 3.0, 10.0]}
      - {above: 2000, folds: 3, search_rows: 3000}

  svorex:
    label: SVOREX
    chosen: *paper-grid
    estimator: ordlab.SVOREX
    grid: *powers_of_ten
    by_size: *gaussian_tiers

  redsvm:
    label: RED-SVM
    chosen: >-
      the grid was picked while looking at other splits of the papers' data sets.
    estimator: ordlab.REDSVM
    # The perceptron kernel has no width: scaling X only rescales C.
    grid: {C: [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0]}
    by_size:
      - {above: 900, grid: {C: [0.03, 0.1, 0.3, 1.0, 3.0, 10.0]}}
      - {above: 2000, folds: 3, search_rows: 3000}
