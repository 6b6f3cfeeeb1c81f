strategy: Start once a card can be bought. Finish when every P0 and P1 case passes. Drop the timing case first.
estimates:
  - { id: E1, cases: [TC1], minutes: 5 }
  - { id: E2, cases: [TC2, TC3, TC4, TC5, TC6, TC9], minutes: 6, after: [E1] }
  - { id: E3, cases: [TC7, TC8], minutes: 15, after: [E1] }
risks:
  - { id: K1, risk: Expiry takes 12 months., response: Ask for a test server whose clock can be set. }
