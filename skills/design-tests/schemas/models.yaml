$schema: http://json-schema.org/draft-07/schema#
type: object
properties:
  domains:
    minItems: 1
    type: array
    items:
      type: object
      properties:
        id:
          type: string
          pattern: ^[\p{L}\p{N}][\p{L}\p{N}_.-]*$
        name:
          type: string
          pattern: \S
        requirements:
          minItems: 1
          type: array
          items:
            type: string
            pattern: \S
      required:
        - id
        - name
        - requirements
      additionalProperties: false
  models:
    type: array
    items:
      oneOf:
        - type: object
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
            kind:
              type: string
              const: equivalence
            classes:
              minItems: 2
              type: array
              items:
                type: object
                properties:
                  name:
                    type: string
                    pattern: \S
                  valid:
                    type: boolean
                  example:
                    type:
                      - string
                      - number
                      - boolean
                required:
                  - name
                  - valid
                  - example
                additionalProperties: false
          required:
            - id
            - title
            - domain
            - requirements
            - kind
            - classes
          additionalProperties: false
        - type: object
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
            kind:
              type: string
              const: boundary
            min:
              anyOf:
                - type: number
                - type: string
                  pattern: ^\d{4}-\d\d-\d\d$
            max:
              anyOf:
                - type: number
                - type: string
                  pattern: ^\d{4}-\d\d-\d\d$
            min_open:
              description: True if min itself is invalid
              type: boolean
            max_open:
              description: True if max itself is invalid
              type: boolean
            measure:
              type: string
              enum:
                - value
                - length
            step:
              default: 1
              type: number
              exclusiveMinimum: 0
            unit:
              type: string
              pattern: \S
          required:
            - id
            - title
            - domain
            - requirements
            - kind
          additionalProperties: false
        - type: object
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
            kind:
              type: string
              const: pairwise
            parameters:
              minItems: 2
              type: array
              items:
                type: object
                properties:
                  name:
                    type: string
                    pattern: \S
                  values:
                    minItems: 1
                    type: array
                    items:
                      type:
                        - string
                        - number
                        - boolean
                required:
                  - name
                  - values
                additionalProperties: false
            excluded:
              default: []
              type: array
              items:
                type: object
                propertyNames:
                  type: string
                additionalProperties:
                  type:
                    - string
                    - number
                    - boolean
          required:
            - id
            - title
            - domain
            - requirements
            - kind
            - parameters
          additionalProperties: false
        - type: object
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
            kind:
              type: string
              const: decision-table
            conditions:
              minItems: 1
              type: array
              items:
                type: object
                properties:
                  name:
                    type: string
                    pattern: \S
                  values:
                    minItems: 2
                    type: array
                    items:
                      type:
                        - string
                        - number
                        - boolean
                required:
                  - name
                  - values
                additionalProperties: false
            rules:
              minItems: 1
              type: array
              items:
                type: object
                properties:
                  when:
                    type: object
                    propertyNames:
                      type: string
                    additionalProperties:
                      type:
                        - string
                        - number
                        - boolean
                    description: A condition left out does not matter
                  outcome:
                    type: string
                    pattern: \S
                required:
                  - when
                  - outcome
                additionalProperties: false
          required:
            - id
            - title
            - domain
            - requirements
            - kind
            - conditions
            - rules
          additionalProperties: false
        - type: object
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
            kind:
              type: string
              const: state-machine
            initial:
              type: string
              pattern: \S
            states:
              minItems: 2
              type: array
              items:
                type: string
                pattern: \S
            transitions:
              minItems: 1
              type: array
              items:
                type: object
                properties:
                  from:
                    type: string
                    pattern: \S
                  event:
                    type: string
                    pattern: \S
                  to:
                    type: string
                    pattern: \S
                required:
                  - from
                  - event
                  - to
                additionalProperties: false
          required:
            - id
            - title
            - domain
            - requirements
            - kind
            - initial
            - states
            - transitions
          additionalProperties: false
required:
  - domains
  - models
additionalProperties: false
