# The four learners race the same number of candidates, drawn anew for each split from one space.
# docs/lvq.md says how it was chosen. A `grid` of your own replaces the whole `default_search`.
methods:
  mlvq:
    label: MLVQ
    chosen: &on-development-tables >-
      the space and the budget of the search, the same for each learner, were settled on the
      development tables, which neither paper uses. A trial of this design saw test errors on the
      paper's data sets, as did the choice of the number of epochs and of the forms of the radius
      and the widths.
    estimator: ordlab.MLVQ
    default_search: &nominal
      n_iter: 54
      race: 3
      grid: &shared
        prototypes_per_class: [1, 1, 2, 2, 3, 5, 8, 16, 32, 64]
        prototype_rate: {log_uniform: [0.01, 2]}
        metric_rate: {log_uniform: [0.0005, 0.7], times: prototype_rate}  # lower, as footnote 9 asks
        init: [kmeans, subsets]
    by_size: &nominal-on-large-tables
      - {above: 20000, search_rows: 20000, folds: 3, default_search: {<<: *nominal, n_iter: 27}}

  gmlvq:
    label: GMLVQ
    chosen: *on-development-tables
    estimator: ordlab.GMLVQ
    default_search: *nominal
    by_size: *nominal-on-large-tables

  omlvq:
    label: OMLVQ
    chosen: *on-development-tables
    estimator: ordlab.OMLVQ
    default_search: &ordinal
      <<: *nominal
      grid:
        <<: *shared
        l_min: [0, 0, 0, 1, 1, 2]
        radius: [1.1, 1.25, 1.5, 2.5, mean]
        sigma: {log_uniform: [0.5, 6]}
        sigma_prime: [0.5, 1.0, 2.0, 4.0, radius]
    by_size: &ordinal-on-large-tables
      - {above: 20000, search_rows: 20000, folds: 3, default_search: {<<: *ordinal, n_iter: 27}}

  ogmlvq:
    label: OGMLVQ
    chosen: *on-development-tables
    estimator: ordlab.OGMLVQ
    default_search: *ordinal
    by_size: *ordinal-on-large-tables

  # Ours, and not the paper's. It searches by itself, along a path of warm starts.
  softolvq:
    label: SoftOLVQ
    chosen: >-
      its penalties, its start and the points of its own search were chosen on the development
      tables, which neither paper uses.
    estimator: ordlab.SoftOLVQ
