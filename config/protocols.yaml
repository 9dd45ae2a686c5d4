# How rows are split, and what is measured beside the test error.

protocols:
  # Fouad and Tino, Table 1. All other rows are test rows.
  lvq:
    train_share: 0.75
    stratify: false
    per_dataset:
      pyrimidines: {train_rows: 50}
      machine: {train_rows: 150}
      boston: {train_rows: 300}
      abalone: {train_rows: 1000}
      bank: {train_rows: 3000}
      computer: {train_rows: 4000}
      california: {train_rows: 5000}
      census: {train_rows: 6000}
      cars: {train_rows: 1296, stratify: true}
      redwine: {train_rows: 1200, stratify: true}

  # Perez-Ortiz et al., section 4.
  kernel:
    train_share: 0.75
    stratify: true

  # The development tables. The two largest train on fewer rows, to keep the study short.
  development-tables:
    train_share: 0.75
    stratify: true
    per_dataset:
      nursery: {train_rows: 1200}
      support: {train_rows: 1200}

  # Your own tables.
  table:
    train_share: 0.75
    stratify: true
    explain: true
