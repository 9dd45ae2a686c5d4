$schema: https://json-schema.org/draft/2020-12/schema
description: >-
  A user's own table in the catalogue of data sets. Each key but `path` and `label` is also a flag
  of `ordlab compare`; docs/tables.md explains them.
type: object
required: [path, target]
additionalProperties: false
dependentSchemas:
  order: {not: {required: [bins]}}
  metric: {not: {required: [costs]}}
properties:
  path: {type: string, minLength: 1, description: The table's file.}
  label: {type: string, description: Its name in reports.}

  target: &name {type: [string, number]}
  order: {type: array, items: *name, minItems: 2, uniqueItems: true}
  bins: {type: integer, minimum: 2}
  merge:
    description: Neighbouring grades to join into one, or several such lists.
    type: array
    minItems: 1
    anyOf: [{items: *name}, {items: {type: array, items: *name}}]
  group: *name
  group_duplicates: {type: boolean}
  split_column: *name
  weight: *name
  weight_kind: {enum: [counts, sampling]}
  time: *name
  dates: {enum: [day-first, month-first]}
  metric: {enum: [mae, mmae, qwk, mze]}
  costs:
    description: A file, or for each true grade the cost of each predicted one.
    type: [string, object]
    minLength: 1
    additionalProperties: {type: object, additionalProperties: {type: number}}

  drop: &names {type: array, items: *name}
  columns: *names
  numeric: *names
  categorical: *names
  verbatim: *names
  multiple: *names
  input_order:
    type: object
    description: The values of each ordered input, lowest first.
    additionalProperties: {type: array, items: *name, minItems: 2, uniqueItems: true}
  missing:
    description: A list, in which COL=VALUE holds for one column; or a list for each column.
    type: [array, object]
    items: *name
    additionalProperties: *names

  sheet: *name
  encoding: {type: string, minLength: 1}
  separator: {type: string, minLength: 1}
  decimal: {enum: [point, comma, ".", ","]}
  header_line: &line {type: integer, minimum: 1}
  header_rows: {type: integer, minimum: 1, maximum: 10}
  no_header: {type: boolean}
  skip_lines: {type: array, items: *line}
  pad_rows: {type: boolean}
