// The panel beside the graph: a table's columns and neighbours, or how one column is made and used.

const Details = (() => {
  const PAGE = 12;
  const COLUMNS_PAGE = 200;

  const section = (title, items) => items.length > 0 && h('section', h('h3', title), items);
  const closer = (href, label) => h('a.row.close', { href, 'aria-label': label, title: `${label} (Esc)` }, '×');

  function columnRow(table, column) {
    return h(
      'a.row.column',
      { href: Route.toColumn(table, column), title: column.name },
      h('span.clip', column.name),
      column.partition && h('span.badge', 'partition'),
      h('code.clip', column.type),
      column.comment && h('small', column.comment),
    );
  }

  const neighbour = (table, flow) =>
    h(
      'a.row',
      { href: Route.toTable(table) },
      h('span.name', breakable(table.name)),
      flow.window && h('span.badge', flow.window),
    );

  function ofTable(table) {
    const calendar = Model.calendar(table);
    return [
      h(
        'header',
        h('p.muted', dot(table), table.database),
        h('h2', table.name.slice(table.database.length + 1)),
        table.comment && h('p', table.comment),
        closer('#', 'Close'),
      ),
      calendar &&
        section('Dates', [
          Calendar.strip(calendar),
          h(
            'p.badges',
            Calendar.summary(calendar),
            h('a', { href: Route.href({ view: 'calendar', table: table.name }) }, 'Open calendar'),
          ),
        ]),
      section(
        table.declared ? 'Columns' : 'Columns that the scripts use',
        some(table.columns, (column) => columnRow(table, column), COLUMNS_PAGE),
      ),
      section(
        'Reads',
        some(table.inputs, (flow) => neighbour(flow.from, flow), PAGE),
      ),
      section(
        'Read by',
        some(table.outputs, (flow) => neighbour(flow.to, flow), PAGE),
      ),
      section(
        'Created or written at',
        some(table.writes, (place) => h('div.row', Code.linkTo(place)), PAGE),
      ),
    ];
  }

  function derivation(link, table, column) {
    const name = table && (column ? `${table.name}.${column.name}` : `rows of ${table.name}`);
    return h(
      'div.derivation',
      h(
        'div.row',
        name ? h('a.name', { href: Route.toColumn(table, column) }, breakable(name)) : h('span.name', 'a constant'),
        h(`span.badge${link.direct ? '.direct' : ''}`, link.role),
      ),
      link.places.length > 0 && Code.excerpt(...link.places),
    );
  }

  function ofColumn(table, column) {
    const [into, out] = [Scene.into(table, column), Scene.outOf(table, column)].map((links) =>
      links.toSorted((a, b) => b.direct - a.direct),
    );
    const source = (link) => derivation(link, link.from, link.fromColumn);
    return [
      h(
        'header',
        h('a', { href: Route.toTable(table) }, dot(table), table.name),
        h('h2', column.name),
        column.type && h('code.muted', column.type),
        column.comment && h('p', column.comment),
        closer(Route.toTable(table), 'Back to the table'),
      ),
      section(
        'Comes from',
        some(
          into.filter((link) => link.direct),
          source,
          PAGE,
        ),
      ),
      section(
        'Goes to',
        some(out, (link) => derivation(link, link.to, link.toColumn), PAGE),
      ),
      section(
        'Also depends on',
        some(
          into.filter((link) => !link.direct),
          source,
          PAGE,
        ),
      ),
      into.length + out.length === 0 && h('p.empty', 'No script here reads or writes this column.'),
    ];
  }

  return function render(table, column) {
    const panel = byId('details');
    const hadFocus = panel.contains(document.activeElement);
    show(panel, table && (column ? ofColumn(table, column) : ofTable(table)));
    panel.scrollTop = 0;
    if (hadFocus) panel.querySelector('.close')?.focus();
  };
})();
