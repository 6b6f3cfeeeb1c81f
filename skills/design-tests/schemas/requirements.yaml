$schema: http://json-schema.org/draft-07/schema#
type: object
properties:
  title:
    type: string
    pattern: \S
  language:
    type: string
    enum:
      - en
      - zh
  platforms:
    default: []
    type: array
    items:
      type: string
      pattern: \S
  requirements:
    minItems: 1
    type: array
    items:
      type: object
      properties:
        id:
          type: string
          pattern: ^[\p{L}\p{N}][\p{L}\p{N}_.-]*$
        text:
          type: string
          pattern: \S
        quote:
          type: string
          pattern: \S
          description: The document's own words
        priority:
          type: string
          enum:
            - P0
            - P1
            - P2
            - P3
      required:
        - id
        - text
        - quote
        - priority
      additionalProperties: false
  questions:
    default: []
    type: array
    items:
      type: object
      properties:
        id:
          type: string
          pattern: ^[\p{L}\p{N}][\p{L}\p{N}_.-]*$
        requirements:
          type: array
          items:
            type: string
            pattern: \S
        question:
          type: string
          pattern: \S
        assumption:
          type: string
          pattern: \S
      required:
        - id
        - requirements
        - question
        - assumption
      additionalProperties: false
required:
  - title
  - language
  - requirements
additionalProperties: false
