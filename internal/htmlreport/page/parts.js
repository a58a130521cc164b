// The small pieces that the sections share.

const numberFormat = new Intl.NumberFormat('en');

/** @param {number} n */
function number(n) {
  return numberFormat.format(n);
}

/**
 * @param {number} n
 * @param {string} noun
 */
function count(n, noun) {
  return `${number(n)} ${noun}${n === 1 ? '' : 's'}`;
}

/**
 * @param {Route} route
 * @param {Content[]} children
 */
function link(route, ...children) {
  return html('a', {href: href(route)}, ...children);
}

/**
 * Links to the lineage of a table or column.
 * @param {Vertex} vertex
 */
function vertexLink(vertex, text = fullName(vertex)) {
  return html('a', {class: 'name', href: href(routeTo(vertex))}, text);
}

/** @param {number[]} [at] */
function placeLabel(at) {
  return placeText(at) && html('span', {class: 'place'}, placeText(at));
}

/**
 * @param {string} text
 * @param {string} tone a class in the style sheet
 */
function badge(text, tone = '') {
  return html('span', {class: `badge ${tone}`}, text);
}

/** @param {Column} column */
function personalBadge(column) {
  return badge(personalText(column), column.raw ? 'raw' : 'pseudonymous');
}

/** @param {Column} column */
function personalText(column) {
  return column.raw ? column.category : `${column.category}, pseudonymous`;
}

/**
 * Sets what stands between backticks as code.
 * @param {string} text
 */
function prose(text) {
  return text.split(/`([^`]+)`/).map((part, i) => i % 2 ? html('code', {}, part) : part);
}

/**
 * @param {string[]} headings
 * @param {Content[][]} rows
 */
function grid(headings, rows, kind = '') {
  return html('table', {class: kind},
    html('thead', {}, html('tr', {}, headings.map(text => html('th', {scope: 'col'}, text)))),
    html('tbody', {}, rows.map(cells => html('tr', {}, cells.map(cell => html('td', {}, cell))))));
}

/**
 * Lists terms with their descriptions, but for those with none.
 * @param {[string, Content][]} entries
 */
function terms(entries) {
  return html('dl', {}, entries.flatMap(([term, content]) =>
    content ? [html('dt', {}, term), html('dd', {}, content)] : []));
}

/**
 * Lists the first items, and builds the rest only when they are asked for.
 * @template T
 * @param {T[]} items
 * @param {number} limit
 * @param {(item: T) => Content} render
 */
function shortList(items, limit, render, kind = '') {
  if (!items.length) return undefined;
  const row = (/** @type {T} */ item) => html('li', {}, render(item));
  const shown = items.length > limit + 1 ? limit : items.length;
  const list = html('ul', {class: kind}, items.slice(0, shown).map(row));
  if (shown < items.length) {
    const more = html('li', {}, html('button', {}, `and ${number(items.length - shown)} more`));
    more.addEventListener('click', () => {
      more.remove();
      fill(list, {}, items.slice(shown).map(row));
      list.children[shown].querySelector('a')?.focus();
    });
    list.append(more);
  }
  return list;
}
