$schema: http://json-schema.org/draft-07/schema#
type: object
properties:
  evaluation:
    type: string
    pattern: \S
  lessons:
    type: array
    items:
      type: object
      properties:
        id:
          type: string
          pattern: ^[\p{L}\p{N}][\p{L}\p{N}_.-]*$
        miss:
          type: string
          pattern: \S
        rule:
          type: string
          pattern: \S
        evidence:
          default: []
          type: array
          items:
            type: string
            pattern: \S
      required:
        - id
        - miss
        - rule
      additionalProperties: false
required:
  - evaluation
  - lessons
additionalProperties: false
