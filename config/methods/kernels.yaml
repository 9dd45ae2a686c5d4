# Methods with `learns_kernel` get their kernel from the workflow's cached stages, and tune the
# rest themselves. `kernel_from` names the method whose cached kernel is reused.
methods:
  uokl:
    label: UOKL
    chosen: &in-sight >-
      the defaults were picked while looking at other splits of the papers' data sets, so results on
      those sets are a little optimistic.
    estimator: ordlab.UOKL
    learns_kernel: true
  uokl-narrow:
    label: UOKL, narrow start
    chosen: *in-sight
    estimator: ordlab.UOKL
    params: {start: 0.1}
    learns_kernel: true
  uokl-unscaled:
    label: UOKL, kernel not rescaled
    chosen: *in-sight
    estimator: ordlab.UOKL
    params: {rescale: false}
    learns_kernel: true
    kernel_from: uokl
  msokl:
    label: MSOKL
    chosen: *in-sight
    estimator: ordlab.MSOKL
    learns_kernel: true
  kernelogmlvq:
    label: KernelOGMLVQ
    chosen: *in-sight
    estimator: ordlab.KernelOGMLVQ
    learns_kernel: true
    kernel_from: msokl
  kdlor:
    label: KDLOR
    chosen: *in-sight
    estimator: ordlab.KDLOR
    # C changes no prediction, so it is not searched.
    grid:
      gamma: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0]
      ridge: [1.0e-2, 1.0e-4, 1.0e-6, 1.0e-8, 1.0e-10]
    by_size:
      - {above: 800, params: {n_landmarks: 500}}
      - {above: 2000, params: {n_landmarks: 800}, folds: 3, search_rows: 6000}
