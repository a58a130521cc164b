with won as (
    select * from {{ ref('stg_opportunities') }}
    where stage_name = 'Closed Won'
)

select
    {{ dbt_utils.generate_surrogate_key(['won.opportunity_id']) }} as booking_key,
    won.opportunity_id,
    won.contact_id,
    contacts.email as signed_by,
    won.close_date,
    won.amount
from won
left join {{ ref('dim_contact') }} as contacts
    on contacts.contact_id = won.contact_id
