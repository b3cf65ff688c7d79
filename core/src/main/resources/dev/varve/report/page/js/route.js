// The whole view lives in the address after "#", so every view has a link and Back works.

const Route = {
  read: () => Object.fromEntries(new URLSearchParams(location.hash.slice(1))),

  href(state) {
    return `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value != null))}`;
  },

  go(state) {
    location.hash = Route.href(state);
  },

  toTable: (table) => Route.href({ table: table.name }),
  toColumn: (table, column) => Route.href({ table: table.name, column: column?.name }),
  toScript: (script, line) => Route.href({ view: 'script', script: script.name, line }),
};
