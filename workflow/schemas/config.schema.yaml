$schema: https://json-schema.org/draft/2020-12/schema
description: The whole config. A data set's entry follows the schema published, table or partitions.
type: object
additionalProperties: false
properties:
  study: {type: string}
  rerun: {type: string}
  seed: {type: integer, minimum: 0}
  block_size: {$ref: "#/$defs/count"}
  references:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {type: string}
  wheels:
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      required: [version, sha256]
      properties:
        version: {type: string}
        sha256: {type: string, pattern: "^[0-9a-f]{64}$"}
  datasets:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {type: object}
  methods:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/method"}
  protocols:
    type: object
    additionalProperties: {$ref: "#/$defs/protocol"}
  studies:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties: {$ref: "#/$defs/study"}

$defs:
  name: {type: string, pattern: "^[a-z0-9][a-z0-9_-]*$", maxLength: 60}  # they go into paths
  names: {type: array, items: {type: string}, uniqueItems: true}
  count: {type: integer, minimum: 1}
  subgrid:
    type: object
    additionalProperties:
      if: {type: object}
      then: {$ref: "#/$defs/range"}
      else: {type: array, minItems: 1}
  range:
    additionalProperties: false
    oneOf: [{required: [uniform]}, {required: [log_uniform]}]
    properties:
      uniform: {type: array, minItems: 2, maxItems: 2, items: {type: number}}
      log_uniform:
        {type: array, minItems: 2, maxItems: 2, items: {type: number, exclusiveMinimum: 0}}
      times: {type: string}
  grid:
    anyOf:
      - {$ref: "#/$defs/subgrid"}
      - {type: array, items: {$ref: "#/$defs/subgrid"}}
      - {type: "null"}

  # A method has either an estimator or a command.
  method:
    type: object
    additionalProperties: false
    properties:
      label: {type: string}
      latex: {type: string}
      chosen: {type: string}
      estimator: {type: string, pattern: '^\w+(\.\w+)+$'}
      command:
        type: [string, array]
        items: {type: string}
      timeout: {type: number, exclusiveMinimum: 0}
      depends_on: {type: array, items: {type: string, minLength: 1}}
      conda: {type: string, minLength: 1}
      resources:
        type: object
        propertyNames: {pattern: '^[A-Za-z]\w*$'}
        additionalProperties: {type: [integer, string]}
      params: &params {type: object}
      grid: &grid {$ref: "#/$defs/grid"}
      n_iter: &n-iter {$ref: "#/$defs/count"}
      race: &race {type: [number, "null"], exclusiveMinimum: 1}
      default_search: &default-search
        type: object
        additionalProperties: false
        properties: {grid: *grid, n_iter: *n-iter, race: *race}
      folds: &folds {type: integer, minimum: 2}
      search_rows: &search-rows {type: [integer, "null"], minimum: 2}
      learns_kernel: {type: boolean}
      kernel_from: {type: string}
      by_size:
        type: array
        items:
          type: object
          additionalProperties: false
          required: [above]
          properties:
            above: {$ref: "#/$defs/count"}
            params: *params
            grid: *grid
            n_iter: *n-iter
            race: *race
            default_search: *default-search
            folds: *folds
            search_rows: *search-rows

  protocol:
    type: object
    additionalProperties: false
    if: {not: {required: [folds]}}
    then: {required: [train_share, stratify]}
    properties:
      folds: *folds
      train_share: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
      stratify: {type: boolean}
      explain: {type: boolean}
      per_dataset:
        type: object
        additionalProperties:
          type: object
          additionalProperties: false
          properties:
            train_rows: {type: integer, minimum: 2}
            stratify: {type: boolean}

  study:
    type: object
    additionalProperties: false
    anyOf: [{required: [experiments]}, {required: [extends]}]
    properties:
      title: {type: string}
      note: {type: string}
      directory: {type: string}
      extends: {type: string}
      tabular:
        type: object
        additionalProperties: false
        properties:
          spread: {type: boolean}
          marks: {type: boolean}
      experiments:
        type: object
        minProperties: 1
        propertyNames: {$ref: "#/$defs/name"}
        additionalProperties: {$ref: "#/$defs/experiment"}

  # protocol, datasets, methods and splits are required once `extends` has been applied.
  experiment:
    type: object
    additionalProperties: false
    properties:
      protocol: {type: string}
      datasets: {$ref: "#/$defs/names"}
      methods: {$ref: "#/$defs/names", minItems: 1}
      splits: {$ref: "#/$defs/count"}
      metric: {enum: [mae, mze, accuracy, mmae, amae, max_mae, qwk, spearman, kendall, rps, cost]}
      reuse: {$ref: "#/$defs/names"}
      splits_for: &count-by-dataset
        type: object
        additionalProperties: {$ref: "#/$defs/count"}
      rows_for: *count-by-dataset
      binning:
        type: object
        additionalProperties: false
        required: [rule, bins]
        properties:
          rule: {enum: [equal-frequency, equal-width]}
          bins: {type: integer, minimum: 2}
      ruled_out:
        type: array
        items:
          type: object
          additionalProperties: false
          required: [datasets, text]
          properties:
            datasets: {$ref: "#/$defs/names"}
            text: {type: string}
      reading: {type: string}
      variant:
        type: object
        additionalProperties: false
        required: [of, name]
        properties:
          of: {type: string}
          name: {type: string, minLength: 1}
          note: {type: string}
          stands_for: {type: object, additionalProperties: {type: string}}
      l_min_sweep:
        type: object
        additionalProperties: false
        required: [datasets, methods]
        properties:
          datasets: {$ref: "#/$defs/names"}
          methods: {$ref: "#/$defs/names"}
      learning_curves:
        type: object
        additionalProperties: {$ref: "#/$defs/names"}
      complexity: {$ref: "#/$defs/names"}
      illustrations: {type: boolean}
