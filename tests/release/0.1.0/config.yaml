# A user's config, with every key that release 0.1.0 documented for tables, methods and studies.
study: mine
seed: 3
block_size: 1
references: {mine: mine}

datasets:
  clinic:
    {path: rows.csv, label: The clinic, target: grade, order: [low, mid, high], drop: [note],
     numeric: [age], verbatim: [site], missing: ["-9"], encoding: utf-8, separator: comma,
     decimal: point, header_line: 1, skip_lines: [3], pad_rows: true}
  doses: {path: rows.csv, target: dose, bins: 3, group: age, categorical: [site], drop: [note]}

protocols:
  halves: {train_share: 0.5, stratify: false, explain: false, per_dataset: {clinic: {train_rows: 30, stratify: true}}}

methods:
  neighbours:
    label: Neighbours
    estimator: sklearn.neighbors.KNeighborsClassifier
    params: {p: 1}
    grid: {n_neighbors: [1, 5]}
    folds: 3
    search_rows: 25
    by_size: [{above: 1000, grid: {n_neighbors: [15]}}]
  by-module: {estimator: ordlab.proportional_odds.ProportionalOdds}
  own-kernel: {estimator: ordlab.UOKL, params: {C: 1.0}, learns_kernel: true}
  same-kernel: {estimator: ordlab.UOKL, params: {C: 10.0}, learns_kernel: true, kernel_from: own-kernel}

studies:
  first:
    experiments:
      clinic: {protocol: halves, datasets: [clinic, doses], methods: [median, neighbours], splits: 2, splits_for: {doses: 1}}
  mine:
    title: My study
    note: A trial.
    directory: my-report
    extends: first
    experiments:
      more: {protocol: halves, datasets: [clinic], methods: [by-module, same-kernel], splits: 1}
  published:
    experiments:
      lvq:
        {protocol: lvq, datasets: [machine], methods: [omlvq], splits: 2, binning: {rule: equal-width, bins: 4},
         l_min_sweep: {datasets: [machine], methods: [omlvq]}, learning_curves: {machine: [omlvq]}}
      kernel: {protocol: kernel, datasets: [lev], methods: [uokl-narrow, uokl-unscaled], splits: 2, complexity: [lev], illustrations: true}
