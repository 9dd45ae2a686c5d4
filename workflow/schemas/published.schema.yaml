$schema: https://json-schema.org/draft/2020-12/schema
description: A published data set, fetched by URL or from a wheel and pinned by its checksum.
type: object
additionalProperties: false
required: [credit, sha256, rows]
allOf:
  - oneOf: [{required: [url]}, {required: [wheel, member]}]
  - oneOf: [{required: [order]}, {anyOf: [{required: [bins]}, {required: [cuts]}]}]
properties:
  label: {type: string}
  latex: {type: string}
  credit: {type: string}
  url: {type: string, pattern: "^https?://.*[^/]$"}
  file: {type: string, pattern: '^\w[\w.-]*$'}
  wheel: {type: string}
  member: {type: string}
  sha256: {type: string, pattern: "^[0-9a-f]{64}$"}
  rows: {type: integer, minimum: 2}
  read:
    type: object
    additionalProperties: false
    properties:
      separator: {type: string}
      comment: {type: string}
      skip: {type: array, items: {type: integer, minimum: 0}}
      header: {type: boolean}
      missing: {type: array, items: {type: string}}
      columns: {type: array, items: {type: string}}
  first_rows: {type: integer, minimum: 2}
  ungraded: {type: array, items: {type: [string, number]}}
  categorical: {type: array, items: {type: string}}
  drop: {type: array, items: {type: string}}
  levels: {type: object, additionalProperties: {$ref: "#/$defs/levels"}}
  coded: {type: object, additionalProperties: {$ref: "#/$defs/levels"}}
  target: {type: string}
  order:
    type: array
    items: {anyOf: [{type: [string, number]}, {$ref: "#/$defs/levels"}]}
    minItems: 2
    uniqueItems: true
  bins: {type: integer, minimum: 2}
  cuts: {type: array, items: {type: number}, minItems: 1, uniqueItems: true}
  readings: {type: object, additionalProperties: {type: object}}
$defs:
  levels: {type: array, items: {type: [string, number]}, minItems: 2, uniqueItems: true}
