$schema: http://json-schema.org/draft-07/schema#
type: object
properties:
  points:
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
        requirements:
          minItems: 1
          type: array
          items:
            type: string
            pattern: \S
        layer:
          type: string
          enum:
            - entry
            - use
            - interaction
            - special
            - non-functional
        priority:
          type: string
          enum:
            - P0
            - P1
            - P2
            - P3
        covers:
          default: []
          description: Computed items; a model's id stands for all of its own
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
      required:
        - id
        - title
        - domain
        - requirements
        - layer
        - priority
      additionalProperties: false
  differences:
    default: []
    type: array
    items:
      type: object
      properties:
        id:
          type: string
          pattern: ^[\p{L}\p{N}][\p{L}\p{N}_.-]*$
        aspect:
          type: string
          pattern: \S
        behaviour:
          type: object
          propertyNames:
            type: string
          additionalProperties:
            type: string
            pattern: \S
          description: By platform
        points:
          minItems: 1
          type: array
          items:
            type: string
            pattern: \S
      required:
        - id
        - aspect
        - behaviour
        - points
      additionalProperties: false
  why_no_differences:
    description: Needed if there are several platforms and no differences
    type: string
    pattern: \S
  skipped_layers:
    default: []
    type: array
    items:
      type: object
      properties:
        layer:
          type: string
          enum:
            - entry
            - use
            - interaction
            - special
            - non-functional
        reason:
          type: string
          pattern: \S
      required:
        - layer
        - reason
      additionalProperties: false
required:
  - points
additionalProperties: false
