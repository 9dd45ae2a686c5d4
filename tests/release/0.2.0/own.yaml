seed: 4
methods:
  mine: {estimator: ordlab.ProportionalOdds, grid: {alpha: [0.1, 30.0]}}
