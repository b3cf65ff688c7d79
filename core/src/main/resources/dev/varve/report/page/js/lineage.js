// The lineage view: picks the scene for the address, and words what it leaves out.

const LineageView = (() => {
  const DEPTHS = { 1: 'Neighbours', 2: '2 steps', all: 'End to end' };

  function choices(state, key, options, chosen) {
    return Object.entries(options).map(([value, label]) =>
      h('a', { href: Route.href({ ...state, [key]: value }), 'aria-current': value === chosen && 'true' }, label),
    );
  }

  function ofColumn(state, table, column) {
    const paths = state.paths === 'direct' ? 'direct' : 'all';
    const scene = Scene.ofColumn(table, column, paths === 'all');
    return {
      scene,
      scope: choices(state, 'paths', { all: 'All paths', direct: 'Direct only' }, paths),
      caption: [
        h(
          'span',
          scene.leftOut > 0
            ? `${grouped(scene.leftOut)} more links in reach are not drawn.`
            : 'Choose a column to follow it.',
        ),
        h('span.wire', 'gives the value'),
        h('span.wire.indirect', 'filters, joins or groups'),
      ],
    };
  }

  function ofTables(state, chosen) {
    const options = Scene.fitsWhole ? { ...DEPTHS, whole: 'All tables' } : DEPTHS;
    const depth = chosen && Object.hasOwn(options, state.depth) ? state.depth : Scene.fitsWhole ? 'whole' : '1';
    const table = chosen ?? (depth === 'whole' ? undefined : Scene.landmark());
    const scene = depth === 'whole' ? Scene.whole(table) : Scene.around(table, Number(depth) || Infinity);
    const all = count(Model.tables.length, 'table');
    const shown = scene.cards.length < Model.tables.length ? `${grouped(scene.cards.length)} of ${all}` : all;
    return {
      scene,
      scope: table && choices({ table: table.name }, 'depth', options, depth),
      caption: [
        h(
          'span',
          depth === 'whole' ? `${shown}. Choose one to see its columns.` : `${shown}, around ${table.name}.`,
          scene.leftOut > 0 && ` ${grouped(scene.leftOut)} more in reach are not drawn.`,
        ),
        scene.wires.some((wire) => wire.label) && h('span', h('code', 'd'), ' is the date of the run'),
      ],
    };
  }

  byId('zoom-in').addEventListener('click', () => Graph.zoom(1.25));
  byId('zoom-out').addEventListener('click', () => Graph.zoom(0.8));
  byId('fit').addEventListener('click', Graph.fit);
  byId('export-svg').addEventListener('click', Export.svg);
  byId('export-png').addEventListener('click', Export.png);

  return function render(state) {
    const table = Model.table(state.table);
    const column = table?.columns.find((each) => each.name === state.column);
    const { scene, scope, caption } = column ? ofColumn(state, table, column) : ofTables(state, table);
    const hadFocus = byId('scope').contains(document.activeElement);
    show(byId('scope'), scope);
    if (hadFocus) byId('scope').querySelector('[aria-current]')?.focus();
    show(byId('caption'), caption);
    Details(table, column);
    TableList.select(table);
    if (Graph.draw(scene)) caption[0].append(' Drag to see the rest, or choose Fit.');
  };
})();
