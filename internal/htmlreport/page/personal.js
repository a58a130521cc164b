// The inventory of personal data.

function personalSection() {
  return listSection({
    id: 'personal',
    title: 'Personal data',
    intro: () => html('p', {class: 'intro'}, 'Each table that holds personal data, as tags, settings and column names show it. No value was looked at.'),
    empty: 'No column is known to hold personal data.',
    entries: tables.filter(table => table.personal.length),
    key: table => table.id,
    text: table => [table.name, table.kind, ...table.personal.flatMap(column => [column.name, personalText(column)])],
    filters: {raw: ['With raw values', table => table.personal.some(column => column.raw)]},
    pageSize: 25,
    render: list => list.map(table => html('article', {class: 'card'},
      html('h3', {}, vertexLink(table), badge(table.kind)),
      grid(['Column', 'Category'], table.personal.map(column => [vertexLink(column, column.name), personalBadge(column)])))),
  });
}
