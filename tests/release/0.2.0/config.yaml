# A user's config, with every key that release 0.2.0 added.
study: mine
seed: 3
references: {mine: mine}

datasets:
  clinic:
    {path: rows.csv, target: fine, order: [low, mid, high, top], merge: [high, top], weight: "n",
     weight_kind: counts, columns: [dose, age, size, sports, pain], multiple: [sports], metric: mmae,
     input_order: {size: [S, M, L]}, missing: {pain: [99]}, header_rows: 1}
  later:
    {path: rows.csv, target: grade, order: [low, mid, high], columns: [dose, age, pain], time: day,
     dates: day-first, costs: costs.csv, weight: share, weight_kind: sampling}
  bare:
    {path: partitions/train_toy.0, target: 3, no_header: true, separator: space, group_duplicates: true,
     costs: {"1": {"1": 0, "2": 1, "3": 2}, "2": {"1": 2, "2": 0, "3": 1}, "3": {"1": 9, "2": 5, "3": 0}}}
  toy: {partitions: partitions, label: Toy, credit: Ourselves}
  # Read from the mirror, which is this folder.
  mirrored:
    credit: Ourselves
    url: https://example.invalid/download
    file: rows.csv
    sha256: 9f9d49945fb455cc0bb9ce1b9988d058910eb667e908257ef96fd6b760b6e0ac
    first_rows: 60
    ungraded: [top]
    rows: 52
    read: {missing: ["99"]}
    categorical: [site]
    drop: [size, sports, patient, day, "n", share, grade]
    target: fine
    order: [low, [mid, high]]
    readings:
      three: {order: [low, mid, high]}
  cut:
    {credit: Ourselves, url: "https://example.invalid/rows.csv", rows: 72, target: dose, cuts: [-0.5, 0.5],
     sha256: 9f9d49945fb455cc0bb9ce1b9988d058910eb667e908257ef96fd6b760b6e0ac,
     drop: [site, size, sports, patient, day, "n", share, grade, fine]}

methods:
  line: {estimator: ordlab.ProportionalOdds, grid: {alpha: [0.1, 30.0]}, folds: 3, chosen: beforehand.}

studies:
  mine:
    directory: my-report
    experiments:
      own: {protocol: kernel, datasets: [clinic, later, bare, toy, mirrored, cut], methods: [line], splits: 2, rows_for: {clinic: 72}}
      reread: {protocol: kernel, datasets: [mirrored], reading: three, methods: [line], splits: 1}
  published:
    experiments:
      lvq:
        {protocol: lvq, datasets: [machine], methods: [omlvq, softolvq, gpor], splits: 2,
         ruled_out: [{datasets: [machine], text: More epochs changed nothing.}]}
      lvq-again:
        {protocol: lvq, datasets: [machine], reading: equal-length, methods: [ogmlvq], splits: 2,
         variant: {of: lvq, name: Other labels, note: A trial., stands_for: {ogmlvq: omlvq}}}
