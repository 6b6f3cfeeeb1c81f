title: Gift cards
language: en
platforms: [Web, iOS]
requirements:
  - id: R1
    text: A signed-in customer can buy a gift card from the account page.
    quote: A signed-in customer can buy a gift card from the account page.
    priority: P0
  - id: R2
    text: The amount is whole dollars, from 10 to 500.
    quote: a whole number of dollars from 10 to 500
    priority: P1
  - id: R3
    text: A bank card pays on every platform, and Apple Pay on iOS only.
    quote: Payment is by bank card, and on iOS also by Apple Pay.
    priority: P1
  - id: R4
    text: Redeeming adds the card's amount to the balance exactly once.
    quote: adds its amount to the customer's balance, once
    priority: P0
  - id: R5
    text: An unredeemed card expires after 12 months.
    quote: A card that has not been redeemed expires after 12 months.
    priority: P1
  - id: R6
    text: The new balance appears quickly after redeeming.
    quote: The new balance appears quickly.
    priority: P2
questions:
  - { id: Q1, requirements: [R6], question: "How quickly?", assumption: Within 2 seconds. }
  - { id: Q2, requirements: [R5], question: "From when do the 12 months count?", assumption: From the purchase. }
