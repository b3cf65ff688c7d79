// The tables by full name, under their databases, and the search over them.

const TableList = (() => {
  const search = byId('search');
  const list = byId('tables');
  const entries = new Map();
  const nothing = h('p.empty', 'No table matches.');
  let groups;
  let current;

  function build() {
    groups = [...Model.databases].map(([database, tables]) => {
      const tally = h('span.muted');
      tables.forEach((table) =>
        entries.set(
          table,
          h('a.row', { href: Route.toTable(table), title: table.comment || null }, breakable(table.name)),
        ),
      );
      return {
        tables,
        tally,
        element: h(
          'section',
          h('h3', dot(tables[0]), h('span.clip', database), tally),
          tables.map((table) => entries.get(table)),
        ),
      };
    });
    show(
      list,
      groups.map((group) => group.element),
      nothing,
    );
    filter();
  }

  /** Every word must be in the table's name or comment, or in those of one of its columns. */
  function filter() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const described = (thing) => `${thing.name} ${thing.comment}`;
    for (const { tables, tally, element } of groups) {
      const found = tables.filter((table) => {
        const matches = words.every((word) =>
          (table.words ??= [table, ...table.columns].map(described).join(' ').toLowerCase()).includes(word),
        );
        entries.get(table).hidden = !matches;
        return matches;
      });
      tally.textContent = grouped(found.length);
      element.style.setProperty('--tables', found.length);
      element.hidden = found.length === 0;
    }
    nothing.hidden = groups.some((group) => !group.element.hidden);
  }

  const visible = () => [...entries.values()].filter((entry) => !entry.hidden);

  function move(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const stops = [search, ...visible()];
      stops[stops.indexOf(document.activeElement) + step]?.focus();
      event.preventDefault();
    }
  }

  search.addEventListener('input', filter);
  search.addEventListener('keydown', (event) => {
    move(event);
    if (event.key === 'Enter' && !event.isComposing) {
      const word = search.value.trim().toLowerCase();
      const found = visible();
      (found.find((entry) => `.${entry.textContent}`.endsWith(`.${word}`)) ?? found[0])?.click();
    }
  });
  list.addEventListener('keydown', move);

  return {
    select(table) {
      if (!groups) build();
      current?.removeAttribute('aria-current');
      current = entries.get(table);
      current?.setAttribute('aria-current', 'true');
      current?.scrollIntoView({ block: 'nearest' });
    },
  };
})();
