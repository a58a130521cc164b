select
    id as opportunity_id,
    account_id,
    contact_id,
    stage_name,
    amount,
    close_date,
    coalesce(_fivetran_deleted, false) as is_deleted
from {{ source('salesforce', 'opportunity') }}
