name: Open pipeline by stage
display: bar
dataset_query:
  type: native
  native:
    query: |-
      select stage_name, sum(amount) as pipeline
      from analytics.stg_opportunities
      where stage_name not like 'Closed%' [[and close_date < {{before}}]]
      group by 1
    template-tags:
      before: {name: before, type: date}
serdes/meta:
  - {model: Card, id: open-pipeline}
