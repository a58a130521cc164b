{{ config(materialized='incremental', unique_key='order_id') }}

select order_id, contact_id, total, ordered_at
from {{ ref('stg_orders') }}
{% if is_incremental() %}
where ordered_at > (select max(ordered_at) from {{ this }})
{% endif %}
