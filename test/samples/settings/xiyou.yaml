version: 1
max_retries: 2
seed: 7
gate:
  allow_unverified: true
skills:
  user_skills: false
