name: revenue
profile: revenue

models:
  revenue:
    staging:
      +materialized: view
    marts:
      +materialized: table
