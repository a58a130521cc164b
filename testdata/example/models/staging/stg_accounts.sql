select
    id as account_id,
    name as account_name,
    billing_country
from {{ source('salesforce', 'account') }}
where _fivetran_deleted = false
