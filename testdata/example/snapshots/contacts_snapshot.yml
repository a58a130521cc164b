snapshots:
  - name: contacts_snapshot
    relation: ref('stg_contacts')
    config:
      unique_key: contact_id
      strategy: timestamp
      updated_at: updated_at
      hard_deletes: invalidate
