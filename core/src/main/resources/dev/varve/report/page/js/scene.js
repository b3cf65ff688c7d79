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

  const wireOf = ({ from, to, window }, chosen) => ({
    from,
    to,
    label: window,
    kind: from === chosen || to === chosen ? 'direct' : 'flow',
  });
  const cardsOf = (tables) => [...tables].map((table) => ({ table, rows: [] }));
  const connected = Model.tables.filter((table) => table.inputs.length + table.outputs.length > 0);

  const busiestFirst = (a, b) => b.inputs.length + b.outputs.length - a.inputs.length - a.outputs.length;

  /** The tables within `depth` steps one way, nearest first, each with its step. Of a step, only the busiest. */
  function reach(start, direction, depth, abreast = Infinity) {
    const steps = new Map([[start, 0]]);
    let edge = [start];
    for (let step = 1; step <= depth && edge.length > 0; step++) {
      const next = new Set(edge.flatMap(direction.flows).map(direction.far));
      edge = [...next]
        .filter((table) => !steps.has(table))
        .sort(busiestFirst)
        .slice(0, step === 1 ? abreast : abreast / 2);
      edge.forEach((table) => steps.set(table, step));
    }
    return steps;
  }

  /** Only the wires from one step to the next, so that a layer is a distance and no shortcut crosses the picture. */
  function outwards(steps, direction) {
    return [...steps].flatMap(([table, step]) =>
      direction.flows(table).filter((flow) => steps.get(direction.far(flow)) === step + 1),
    );
  }

  function around(table, depth) {
    const [up, down] = [UP, DOWN].map((direction) => [...reach(table, direction, depth, MAX_ABREAST)]);
    const upstream = new Map(up.slice(0, Math.max(MAX_CARDS / 2, MAX_CARDS + 1 - down.length)));
    const downstream = new Map(down.slice(0, MAX_CARDS + 1 - upstream.size));
    const shown = new Set([...upstream.keys(), ...downstream.keys()]);
    const loops = [...shown].flatMap((each) => each.inputs.filter((flow) => flow.from === each));
    const flows = new Set([...outwards(upstream, UP), ...outwards(downstream, DOWN), ...loops]);
    const inReach = new Set([UP, DOWN].flatMap((direction) => [...reach(table, direction, depth).keys()]));
    return {
      cards: cardsOf(shown),
      wires: [...flows].map((flow) => wireOf(flow, table)),
      focus: { table },
      leftOut: inReach.size - shown.size,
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
      for (const [owner, row] of ends) {
        if (!rows.has(owner)) rows.set(owner, new Set());
        if (row) rows.get(owner).add(row);
      }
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
    fitsWhole: small(Model.tables) || (connected.length > 0 && small(connected)),
    whole: (table) => ({
      cards: cardsOf(small(Model.tables) ? Model.tables : new Set([...connected, ...(table ? [table] : [])])),
      wires: Model.flows.map((flow) => wireOf(flow, table)),
      focus: { table },
      leftOut: 0,
    }),
    /** Where a large graph opens: the busiest table whose neighbours are few enough to read. */
    landmark() {
      const score = ({ inputs, outputs, declared }) =>
        inputs.length + outputs.length > MAX_ABREAST
          ? 0
          : (inputs.length + 0.5) * (outputs.length + 0.5) * (declared ? 2 : 1);
      return Model.tables.reduce((best, table) => (score(table) > score(best) ? table : best));
    },
  };
})();
