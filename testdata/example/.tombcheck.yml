dialect: snowflake
tables:
  shop.orders: {deletes: log}
pii:
  identity: [dim_contact]
  allow: [contacts_snapshot]
