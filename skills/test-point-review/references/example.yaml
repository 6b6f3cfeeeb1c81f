summary: The limits and the life cycle match the document. Nothing tests two customers at once.
findings:
  - id: PF1
    severity: major
    about: [TP4, R4]
    problem: Two redemptions at the same moment could both find the card active.
    suggestion: Redeem one card from two accounts at once, and add up the balances.
