sources:
  - name: salesforce
    database: raw
    loader: fivetran
    tables:
      - name: account
      - name: contact
        columns:
          - name: id
            data_tests: [unique, not_null]
      - name: opportunity

  - name: shop
    database: raw
    loader: airbyte
    description: The web shop's database, appended by change data capture.
    tables:
      - name: orders
