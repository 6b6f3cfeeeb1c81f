points:
  - {
      id: TP1,
      title: A signed-in customer buys from the account page,
      domain: D1,
      requirements: [R1],
      layer: entry,
      priority: P0,
    }
  - {
      id: TP2,
      title: Only whole amounts from 10 to 500 are sold,
      domain: D1,
      requirements: [R2],
      layer: use,
      priority: P1,
      covers: [M1],
    }
  - {
      id: TP3,
      title: Each platform takes its own ways to pay,
      domain: D1,
      requirements: [R3],
      layer: interaction,
      priority: P1,
    }
  - {
      id: TP4,
      title: A card pays out once and never after it expires,
      domain: D2,
      requirements: [R4, R5],
      layer: special,
      priority: P0,
      covers: [M2],
    }
  - {
      id: TP5,
      title: The balance appears within 2 seconds,
      domain: D2,
      requirements: [R6],
      layer: non-functional,
      priority: P2,
    }
differences:
  - { id: PD1, aspect: Ways to pay, behaviour: { Web: Bank card, iOS: Bank card or Apple Pay }, points: [TP3] }
