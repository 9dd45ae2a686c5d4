# What a practitioner would try first, the boosted rival of the LVQ paper, and the ensemble.
methods:
  median:
    label: Median grade
    estimator: ordlab.baseline.MedianGrade

  proportionalodds:
    label: Proportional odds
    estimator: ordlab.ProportionalOdds
    grid: {alpha: [1.0, 0.1, 10.0, 100.0]}
    by_size:
      - {above: 2000, grid: {alpha: [1.0]}}

  ordinalforest:
    label: Ordinal forest
    chosen: &in-sight >-
      the defaults were picked while looking at other splits of the papers' data sets, so results on
      those sets are a little optimistic.
    estimator: ordlab.OrdinalForest

  ordinalboosting:
    label: Ordinal boosting
    chosen: *in-sight
    estimator: ordlab.OrdinalBoosting
    by_size:
      - {above: 2000, params: {max_depth: 8}}

  cumulativeboosting:
    label: Cumulative boosting
    chosen: the defaults were chosen on the development tables.
    estimator: ordlab.CumulativeBoosting

  weightedlogitboost:
    label: Weighted LogitBoost
    chosen: *in-sight
    estimator: ordlab.WeightedLogitBoost
    by_size:
      - {above: 2000, params: {max_depth: 8}}

  gpor:
    label: GPOR
    chosen: *in-sight
    estimator: ordlab.GPOR

  auto:
    label: AutoOrdinal
    chosen: >-
      most of its members were picked while looking at other splits of the papers' data sets, so
      results on those sets are a little optimistic. Which members it keeps, the length of their
      fits and the calibration of their mean were chosen on the development tables.
    estimator: ordlab.AutoOrdinal
