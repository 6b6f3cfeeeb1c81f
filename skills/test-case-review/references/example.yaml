summary: The cases use the values that they claim, and can be run as written. One refusal is missing.
findings:
  - id: CF1
    severity: minor
    about: [TC1, R1]
    problem: No case tries to buy while signed out.
    suggestion: Open the purchase page signed out, and expect to be asked to sign in.
