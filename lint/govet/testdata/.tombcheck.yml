exclude: [src/calls/legacy.go]
tables:
  crm.deal: {loader: fivetran}
