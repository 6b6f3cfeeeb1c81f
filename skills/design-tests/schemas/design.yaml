$schema: http://json-schema.org/draft-07/schema#
type: object
properties:
  cases:
    minItems: 1
    type: array
    items:
      type: object
      properties:
        id:
          type: string
          pattern: ^[\p{L}\p{N}][\p{L}\p{N}_.-]*$
        title:
          type: string
          pattern: \S
        domain:
          type: string
          pattern: \S
        points:
          minItems: 1
          type: array
          items:
            type: string
            pattern: \S
        priority:
          type: string
          enum:
            - P0
            - P1
            - P2
            - P3
        covers:
          default: []
          description: Computed items, and findings of the review of points
          type: array
          items:
            type: string
            pattern: \S
        platforms:
          default: []
          description: Empty for every platform
          type: array
          items:
            type: string
            pattern: \S
        preconditions:
          default: []
          type: array
          items:
            type: string
            pattern: \S
        steps:
          minItems: 1
          type: array
          items:
            type: object
            properties:
              action:
                type: string
                pattern: \S
              expected:
                type: string
                pattern: \S
            required:
              - action
              - expected
            additionalProperties: false
      required:
        - id
        - title
        - domain
        - points
        - priority
        - steps
      additionalProperties: false
required:
  - cases
additionalProperties: false
