domains:
  - { id: D1, name: Buying, requirements: [R1, R2, R3] }
  - { id: D2, name: Redeeming, requirements: [R4, R5, R6] }
models:
  - { id: M1, title: Amount, domain: D1, requirements: [R2], kind: boundary, min: 10, max: 500, unit: dollars }
  - id: M2
    title: Life of a card
    domain: D2
    requirements: [R4, R5]
    kind: state-machine
    initial: active
    states: [active, redeemed, expired]
    transitions:
      - { from: active, event: redeem, to: redeemed }
      - { from: active, event: expire, to: expired }
