$schema: http://json-schema.org/draft-07/schema#
type: object
properties:
  strategy:
    type: string
    pattern: \S
  estimates:
    minItems: 1
    type: array
    items:
      type: object
      properties:
        id:
          type: string
          pattern: ^[\p{L}\p{N}][\p{L}\p{N}_.-]*$
        cases:
          minItems: 1
          type: array
          items:
            type: string
            pattern: \S
        minutes:
          type: number
          exclusiveMinimum: 0
          description: For each of the cases, on one platform
        after:
          default: []
          description: Estimates whose cases must run first
          type: array
          items:
            type: string
            pattern: \S
      required:
        - id
        - cases
        - minutes
      additionalProperties: false
  risks:
    default: []
    type: array
    items:
      type: object
      properties:
        id:
          type: string
          pattern: ^[\p{L}\p{N}][\p{L}\p{N}_.-]*$
        risk:
          type: string
          pattern: \S
        response:
          type: string
          pattern: \S
      required:
        - id
        - risk
        - response
      additionalProperties: false
required:
  - strategy
  - estimates
additionalProperties: false
