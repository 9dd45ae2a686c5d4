# Each learner has eight candidates, with the same prototype counts. benchmarks/choose_lvq_points.py
# chose them on the development tables, and docs/lvq.md says how.
methods:
  mlvq:
    label: MLVQ
    chosen: &on-development-tables >-
      the eight candidates of each grid were chosen on the development tables, which neither paper uses,
      with as many trials for each learner. The number of epochs and the forms of the radius and of
      the widths were chosen with knowledge of results on the paper's data sets.
    estimator: ordlab.MLVQ
    by_size: &large_tables
      - {above: 20000, search_rows: 20000, folds: 3}
    grid:
      - {prototypes_per_class: [1], prototype_rate: [0.3], metric_rate: [0.00001], init: [subsets]}
      - {prototypes_per_class: [1], prototype_rate: [0.01], metric_rate: [0.000003], init: [kmeans]}
      - {prototypes_per_class: [2], prototype_rate: [0.003], metric_rate: [0.001], init: [kmeans]}
      - {prototypes_per_class: [3], prototype_rate: [0.03], metric_rate: [0.001], init: [subsets]}
      - {prototypes_per_class: [5], prototype_rate: [0.1], metric_rate: [0.000003], init: [subsets]}
      - {prototypes_per_class: [8], prototype_rate: [1.0], metric_rate: [0.000001], init: [kmeans]}
      - {prototypes_per_class: [16], prototype_rate: [1.0], metric_rate: [0.0003], init: [kmeans]}
      - {prototypes_per_class: [48], prototype_rate: [0.3], metric_rate: [0.001], init: [subsets]}

  gmlvq:
    label: GMLVQ
    chosen: *on-development-tables
    estimator: ordlab.GMLVQ
    by_size: *large_tables
    grid:
      - {prototypes_per_class: [1], prototype_rate: [0.3], metric_rate: [0.1], init: [kmeans]}
      - {prototypes_per_class: [1], prototype_rate: [0.1], metric_rate: [0.001], init: [kmeans]}
      - {prototypes_per_class: [2], prototype_rate: [0.1], metric_rate: [0.03], init: [kmeans]}
      - {prototypes_per_class: [3], prototype_rate: [0.1], metric_rate: [0.01], init: [kmeans]}
      - {prototypes_per_class: [5], prototype_rate: [1.0], metric_rate: [0.1], init: [kmeans]}
      - {prototypes_per_class: [8], prototype_rate: [0.03], metric_rate: [0.01], init: [kmeans]}
      - {prototypes_per_class: [16], prototype_rate: [0.03], metric_rate: [0.001], init: [kmeans]}
      - {prototypes_per_class: [48], prototype_rate: [1.0], metric_rate: [0.0001], init: [subsets]}

  omlvq:
    label: OMLVQ
    chosen: *on-development-tables
    estimator: ordlab.OMLVQ
    by_size: *large_tables
    grid:
      - {prototypes_per_class: [1], prototype_rate: [0.01], metric_rate: [0.0001], init: [subsets],
         l_min: [0], radius: [1.25], sigma: [1.0], sigma_prime: [radius]}
      - {prototypes_per_class: [1], prototype_rate: [0.3], metric_rate: [0.01], init: [kmeans],
         l_min: [null], radius: [2.5], sigma: [1.0], sigma_prime: [1.0]}
      - {prototypes_per_class: [2], prototype_rate: [1.0], metric_rate: [0.1], init: [subsets],
         l_min: [0], radius: [mean], sigma: [1.0], sigma_prime: [1.0]}
      - {prototypes_per_class: [3], prototype_rate: [0.1], metric_rate: [0.003], init: [subsets],
         l_min: [0], radius: [1.5], sigma: [4.0], sigma_prime: [1.0]}
      - {prototypes_per_class: [5], prototype_rate: [1.0], metric_rate: [0.1], init: [subsets],
         l_min: [0], radius: [mean], sigma: [2.0], sigma_prime: [1.0]}
      - {prototypes_per_class: [8], prototype_rate: [0.3], metric_rate: [0.1], init: [kmeans],
         l_min: [0], radius: [mean], sigma: [4.0], sigma_prime: [0.5]}
      - {prototypes_per_class: [16], prototype_rate: [1.0], metric_rate: [0.0003], init: [kmeans],
         l_min: [null], radius: [1.1], sigma: [1.0], sigma_prime: [2.0]}
      - {prototypes_per_class: [48], prototype_rate: [1.0], metric_rate: [0.0001], init: [kmeans],
         l_min: [null], radius: [1.25], sigma: [0.5], sigma_prime: [4.0]}

  ogmlvq:
    label: OGMLVQ
    chosen: *on-development-tables
    estimator: ordlab.OGMLVQ
    by_size: *large_tables
    grid:
      - {prototypes_per_class: [1], prototype_rate: [0.01], metric_rate: [0.001], init: [kmeans],
         l_min: [1], radius: [1.25], sigma: [1.0], sigma_prime: [1.0]}
      - {prototypes_per_class: [1], prototype_rate: [1.0], metric_rate: [0.00001], init: [kmeans],
         l_min: [0], radius: [1.25], sigma: [8.0], sigma_prime: [radius]}
      - {prototypes_per_class: [2], prototype_rate: [0.003], metric_rate: [0.001], init: [kmeans],
         l_min: [null], radius: [2.5], sigma: [1.0], sigma_prime: [2.0]}
      - {prototypes_per_class: [3], prototype_rate: [0.1], metric_rate: [0.003], init: [subsets],
         l_min: [null], radius: [1.25], sigma: [1.0], sigma_prime: [radius]}
      - {prototypes_per_class: [5], prototype_rate: [1.0], metric_rate: [0.03], init: [kmeans],
         l_min: [0], radius: [1.1], sigma: [4.0], sigma_prime: [2.0]}
      - {prototypes_per_class: [8], prototype_rate: [0.1], metric_rate: [0.003], init: [subsets],
         l_min: [null], radius: [1.25], sigma: [4.0], sigma_prime: [1.0]}
      - {prototypes_per_class: [16], prototype_rate: [0.03], metric_rate: [0.003], init: [subsets],
         l_min: [0], radius: [1.25], sigma: [4.0], sigma_prime: [2.0]}
      - {prototypes_per_class: [48], prototype_rate: [1.0], metric_rate: [0.01], init: [kmeans],
         l_min: [null], radius: [1.25], sigma: [4.0], sigma_prime: [2.0]}

  # Ours, and not the paper's. It searches by itself, along a path of warm starts.
  softolvq:
    label: SoftOLVQ
    chosen: >-
      its penalties, its start and the points of its own search were chosen on the development
      tables, which neither paper uses.
    estimator: ordlab.SoftOLVQ
