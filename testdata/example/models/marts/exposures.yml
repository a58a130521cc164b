exposures:
  - name: newsletter_audience
    type: application
    description: A reverse-ETL sync of contacts to the mailing tool.
    owner:
      name: Marketing operations
    depends_on:
      - ref('dim_contact')
