evaluation: Limits and the life cycle are well covered. Timing and expiry rest on assumptions, and access is tested only for those who have it.
lessons:
  - id: L1
    miss: A code that works once was tested only with one use after another.
    rule: For anything that may happen once, also try it twice at the same moment.
    evidence: [PF1]
