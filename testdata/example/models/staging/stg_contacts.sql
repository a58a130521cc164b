select
    id as contact_id,
    account_id,
    first_name,
    last_name,
    lower(email) as email,
    system_modstamp as updated_at
from {{ source('salesforce', 'contact') }}
where not coalesce(_fivetran_deleted, false)
