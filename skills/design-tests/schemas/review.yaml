$schema: http://json-schema.org/draft-07/schema#
type: object
properties:
  summary:
    type: string
    pattern: \S
  findings:
    type: array
    items:
      type: object
      properties:
        id:
          type: string
          pattern: ^[\p{L}\p{N}][\p{L}\p{N}_.-]*$
        severity:
          type: string
          enum:
            - major
            - minor
        about:
          minItems: 1
          type: array
          items:
            type: string
            pattern: \S
        problem:
          type: string
          pattern: \S
        suggestion:
          type: string
          pattern: \S
      required:
        - id
        - severity
        - about
        - problem
        - suggestion
      additionalProperties: false
required:
  - summary
  - findings
additionalProperties: false
