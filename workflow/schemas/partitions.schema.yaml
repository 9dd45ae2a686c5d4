$schema: https://json-schema.org/draft/2020-12/schema
description: A folder of ready-made splits in ORCA's or TOC-UCO's layout, or a pattern of folders.
type: object
required: [partitions]
additionalProperties: false
properties:
  partitions: {type: string, minLength: 1}
  label: {type: string}
  latex: {type: string}
  credit: {type: string}
