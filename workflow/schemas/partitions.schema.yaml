$schema: https://json-schema.org/draft/2020-12/schema
description: A folder of ready-made training and test files, in ORCA's layout.
type: object
required: [partitions]
additionalProperties: false
properties:
  partitions: {type: string, minLength: 1}
  label: {type: string}
  credit: {type: string}
