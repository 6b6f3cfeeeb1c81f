cases:
  - id: TC1
    title: A signed-in customer buys a card with a bank card
    domain: D1
    points: [TP1, TP3]
    priority: P0
    preconditions: [Signed in]
    steps:
      - { action: Open the account page., expected: Gift cards are offered. }
      - { action: Buy 50 dollars with a bank card., expected: The bank card is charged 50 and a code is given. }
  - id: TC2
    title: Amounts at the limits are sold
    domain: D1
    points: [TP2]
    priority: P1
    covers: [M1.valid.10, M1.valid.11, M1.valid.499, M1.valid.500]
    preconditions: [Signed in]
    steps:
      - { action: "Buy cards of 10, 11, 499 and 500 dollars.", expected: Each is charged and issued for its amount. }
  - id: TC3
    title: Other amounts are refused
    domain: D1
    points: [TP2]
    priority: P1
    covers: [M1.invalid.9, M1.invalid.501]
    preconditions: [Signed in]
    steps:
      - { action: Try to buy 9 dollars., expected: It is refused and nothing is charged. }
      - { action: Try to buy 501 dollars., expected: It is refused and nothing is charged. }
      - { action: Try to buy 10.50 dollars., expected: It is refused and nothing is charged. }
  - id: TC4
    title: Apple Pay buys a card on iOS
    domain: D1
    points: [TP3]
    priority: P1
    platforms: [iOS]
    preconditions: [Signed in on a phone with Apple Pay]
    steps:
      - { action: Buy 50 dollars with Apple Pay., expected: Apple Pay is charged 50 and a code is given. }
  - id: TC5
    title: The Web takes bank cards only
    domain: D1
    points: [TP3]
    priority: P2
    platforms: [Web]
    preconditions: [Signed in]
    steps:
      - { action: Choose 50 dollars and go on to pay., expected: A bank card is the only way to pay. }
  - id: TC6
    title: A card is redeemed once
    domain: D2
    points: [TP4]
    priority: P0
    covers: [M2.path-552290c7, M2.refused-4fee311a]
    preconditions: [A balance of 0, An active card of 50 dollars]
    steps:
      - { action: Redeem the card., expected: The balance is 50. }
      - { action: Redeem it again., expected: It is refused and the balance is still 50. }
      - { action: Move the clock on by 13 months., expected: The card is still redeemed and the balance is 50. }
  - id: TC7
    title: An expired card is refused
    domain: D2
    points: [TP4]
    priority: P1
    covers: [M2.path-f627af94, M2.refused-9e94439f]
    preconditions: [A balance of 0, An active card bought today]
    steps:
      - { action: Move the clock on by 12 months and a day., expected: The card is expired. }
      - { action: Redeem the card., expected: It is refused and the balance is still 0. }
      - { action: Move the clock on by another year., expected: The card is still expired. }
  - id: TC8
    title: Two customers at once get one card's amount between them
    domain: D2
    points: [TP4]
    priority: P0
    covers: [PF1]
    preconditions: [Two accounts with a balance of 0, An active card of 50 dollars]
    steps:
      - { action: Redeem the card from both at the same moment., expected: One balance is 50 and the other is 0. }
  - id: TC9
    title: The new balance appears within 2 seconds
    domain: D2
    points: [TP5]
    priority: P2
    preconditions: [A balance of 0, An active card of 50 dollars]
    steps:
      - { action: Redeem the card and time the page., expected: A balance of 50 shows within 2 seconds. }
