// What the graph shows: cards (a table, with some of its columns as rows) and the wires between them.

const Scene = (() => {
  /** More than this is a hairball, and slow to lay out. */
  const MAX_CARDS = 30;
  const MAX_WIRES = 70;
  const MAX_ABREAST = 12;
  const MAX_COLUMN_CARDS = 12;
  const MAX_ROWS = 8;

  const UP = { flows: (table) => table.inputs, far: (flow) => flow.from };
  const DOWN = { flows: (table) => table.outputs, far: (flow) => flow.to };

  const wireOf = (flow) => ({ from: flow.from, to: flow.to, label: flow.window, kind: 'flow' });
  const cardsOf = (tables) => [...tables].map((table) => ({ table, rows: [] }));
  const connected = Model.tables.filter((table) => table.inputs.length + table.outputs.length > 0);

  const busiestFirst = (a, b) => b.inputs.length + b.outputs.length - a.inputs.length - a.outputs.length;

  /** The tables within `depth` steps one way, nearest first, and of each step the `abreast` busiest. */
  function reach(start, direction, depth, abreast = Infinity) {
    const found = new Set([start]);
    let edge = [start];
    for (let step = 0; step < depth && edge.length > 0; step++) {
      const next = new Set(edge.flatMap(direction.flows).map(direction.far));
      edge = [...next]
        .filter((table) => !found.has(table))
        .sort(busiestFirst)
        .slice(0, step === 0 ? abreast : abreast / 2);
      edge.forEach((table) => found.add(table));
    }
    return [...found].slice(1);
  }

  function around(table, depth) {
    const [up, down] = [UP, DOWN].map((direction) => reach(table, direction, depth, MAX_ABREAST));
    const room = MAX_CARDS - 1;
    const upstream = up.slice(0, Math.max(room >> 1, room - down.length));
    const downstream = down.slice(0, room - upstream.length);
    const shown = new Set([table, ...upstream, ...downstream]);
    // Wires along the way to or from the table. Those from an input straight to an output say nothing about it.
    const within = (side) => {
      const members = new Set([table, ...side]);
      return [...members].flatMap((member) => member.inputs).filter((flow) => members.has(flow.from));
    };
    const flows = [...new Set([...within(upstream), ...within(downstream)])];
    const own = (flow) => flow.from === table || flow.to === table;
    return {
      cards: cardsOf(shown),
      wires: (depth === 1 ? flows.filter(own) : flows).map((flow) => ({
        ...wireOf(flow),
        kind: own(flow) ? 'direct' : 'flow',
      })),
      focus: { table },
      leftOut: new Set([table, ...reach(table, UP, depth), ...reach(table, DOWN, depth)]).size - shown.size,
    };
  }

  const into = (table, column) => table.linksIn.filter((link) => link.toColumn === column || !link.toColumn);
  const outOf = (table, column) => table.linksOut.filter((link) => link.fromColumn === column);

  /** Direct links are followed to their ends; an indirect one is a last step, or every path would light everything. */
  function paths(table, column, withIndirect) {
    const links = new Set();
    for (const [linksOf, far] of [
      [into, (link) => [link.from, link.fromColumn]],
      [outOf, (link) => [link.to, link.toColumn]],
    ]) {
      const queue = new Map([[column, table]]);
      for (const [current, owner] of queue) {
        for (const link of linksOf(owner, current)) {
          const [nextTable, next] = far(link);
          if (nextTable && (link.direct || withIndirect)) links.add(link);
          if (nextTable && link.direct) queue.set(next, nextTable);
        }
      }
    }
    return [...links].sort((a, b) => b.direct - a.direct);
  }

  function ofColumn(table, column, withIndirect) {
    const rows = new Map([[table, new Set([column])]]);
    const wires = new Map();
    const leftOut = new Set();
    const fits = (owner, row) =>
      rows.has(owner)
        ? !row || rows.get(owner).has(row) || rows.get(owner).size < MAX_ROWS
        : rows.size < MAX_COLUMN_CARDS;
    for (const link of paths(table, column, withIndirect)) {
      const ends = [
        [link.from, link.fromColumn],
        [link.to, link.toColumn],
      ];
      const attached = ends.some(([owner, row]) => rows.has(owner) && (!row || rows.get(owner).has(row)));
      if (!attached || wires.size >= MAX_WIRES || !ends.every((end) => fits(...end))) {
        leftOut.add(link);
        continue;
      }
      for (const [owner, row] of ends)
        rows.set(owner, row ? (rows.get(owner) ?? new Set()).add(row) : (rows.get(owner) ?? new Set()));
      const { from, fromColumn, to, toColumn, direct } = link;
      const key = JSON.stringify([from.id, fromColumn?.name, to.id, toColumn?.name]);
      if (!wires.has(key))
        wires.set(key, { from, fromColumn, to, toColumn, label: '', kind: direct ? 'direct' : 'indirect' });
    }
    return {
      cards: [...rows].map(([owner, chosen]) => ({
        table: owner,
        rows: owner.columns.filter((row) => chosen.has(row)),
      })),
      wires: [...wires.values()],
      focus: { table, column },
      leftOut: leftOut.size,
    };
  }

  const small = (tables) => tables.length <= MAX_CARDS && Model.flows.length <= MAX_WIRES;

  return {
    around,
    ofColumn,
    into,
    outOf,
    fitsWhole: small(connected),
    whole: (table) => ({
      cards: cardsOf(small(Model.tables) ? Model.tables : new Set([...connected, ...(table ? [table] : [])])),
      wires: Model.flows.map((flow) => ({
        ...wireOf(flow),
        kind: flow.from === table || flow.to === table ? 'direct' : 'flow',
      })),
      focus: { table },
      leftOut: 0,
    }),
    /** Where a large graph opens: the busiest table whose neighbours are few enough to read. */
    landmark() {
      const score = ({ inputs, outputs }) =>
        inputs.length + outputs.length > MAX_ABREAST ? 0 : (inputs.length + 0.5) * (outputs.length + 0.5);
      return Model.tables.reduce((best, table) => (score(table) > score(best) ? table : best));
    },
  };
})();
