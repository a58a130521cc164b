select
    contacts.contact_id,
    contacts.first_name,
    contacts.last_name,
    contacts.email,
    accounts.account_name
from {{ ref('stg_contacts') }} as contacts
left join {{ ref('stg_accounts') }} as accounts
    on accounts.account_id = contacts.account_id
