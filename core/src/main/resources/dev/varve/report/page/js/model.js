// The data that Varve wrote into the page (PageData.java), with its indexes turned into references.

const Model = (() => {
  const data = JSON.parse(byId('data').textContent);
  const { tables, scripts } = data;
  const HUES = 8;
  const GIVES_VALUE = new Set(['direct', 'possible', 'constant']);

  const databases = groupBy(tables, (table) => table.database);
  [...databases.values()].forEach((members, i) => members.forEach((table) => (table.hue = `--hue-${i % HUES}`)));

  tables.forEach((table, id) => Object.assign(table, { id, inputs: [], outputs: [], linksIn: [], linksOut: [] }));
  for (const flow of data.flows) {
    flow.from = tables[flow.from];
    flow.to = tables[flow.to];
    flow.from.outputs.push(flow);
    flow.to.inputs.push(flow);
  }
  // A constant has no table, and a filter's target has no column. A place is [script, start, end].
  for (const [from, fromColumn, to, toColumn, role, places] of data.links) {
    const link = {
      from: tables[from],
      fromColumn: tables[from]?.columns[fromColumn],
      to: tables[to],
      toColumn: tables[to].columns[toColumn],
      role,
      direct: GIVES_VALUE.has(role),
      places,
    };
    link.from?.linksOut.push(link);
    link.to.linksIn.push(link);
  }

  const byName = new Map(tables.map((table) => [table.name, table]));
  return {
    ...data,
    databases,
    table: (name) => byName.get(name),
    script: (name) => scripts.find((script) => script.name === name),
    calendar: (table) => data.warehouse?.calendars.find((calendar) => calendar.table === table.name),
  };
})();

const dot = (table) => h('span.dot', { style: `--hue: var(${table.hue})` });
