// Draws a laid-out scene with Cytoscape, and lets the reader move about in it.

const Graph = (() => {
  const MAX_FITTED_ZOOM = 1.2;
  const MIN_LEGIBLE_ZOOM = 0.62;
  const STEP = 60;
  let cy;

  function styles() {
    const [surface, text, accent, wire] = ['--surface', '--text', '--accent', '--wire'].map(Theme.value);
    const hue = (node) => Theme.value(node.data('hue'));
    return Object.entries({
      core: { 'active-bg-opacity': 0 },
      node: {
        label: 'data(label)',
        'font-family': Theme.value('--sans').replace(/["']/g, ''),
        shape: 'round-rectangle',
        'corner-radius': 6,
        width: 'data(width)',
        height: 'data(height)',
        color: text,
        'font-size': 13,
        'font-weight': 500,
        'text-valign': 'center',
        'background-color': surface,
        'overlay-opacity': 0,
        'z-index-compare': 'manual',
        'z-index': 3,
      },
      '.box': {
        'corner-radius': 10,
        'background-color': hue,
        'background-opacity': 0.09,
        color: hue,
        'font-size': 11,
        'font-weight': 600,
        'text-valign': 'top',
        'text-margin-y': 18,
        'z-index': 0,
        events: 'no',
      },
      '.card': { 'border-width': 1, 'border-color': hue, 'z-index': 2, events: 'no' },
      '.head, .row': { 'background-opacity': 0 },
      '.row': { 'font-size': 12, 'font-weight': 400, color: Theme.value('--muted'), 'corner-radius': 4 },
      '.lit': { color: accent, 'font-weight': 500 },
      '.remark': { 'font-size': 11, events: 'no' },
      '.window': {
        'font-size': 11,
        'corner-radius': 8,
        'border-width': 1,
        'border-color': Theme.value('--line'),
        events: 'no',
      },
      '.hover': { 'background-color': Theme.value('--sunken'), 'background-opacity': 1 },
      '.focus': { 'background-color': accent, 'background-opacity': 1, color: surface, 'font-weight': 600 },
      edge: {
        width: 1.2,
        'line-color': wire,
        'target-arrow-color': wire,
        'target-arrow-shape': 'triangle',
        'arrow-scale': 0.75,
        'curve-style': 'unbundled-bezier',
        'edge-distances': 'endpoints',
        'source-endpoint': '50% 0',
        'target-endpoint': '-50% 0',
        'control-point-weights': 'data(weights)',
        'control-point-distances': 'data(distances)',
        'z-index-compare': 'manual',
        'z-index': 1,
        events: 'no',
      },
      'edge.direct': { width: 1.6, 'line-color': accent, 'target-arrow-color': accent },
      'edge.indirect': { 'line-style': 'dashed', 'line-dash-pattern': [4, 4] },
    }).map(([selector, style]) => ({ selector, style }));
  }

  const idOf = (table, column) => JSON.stringify([table.id, column?.name]);
  const node = (classes, { x, y, width, height }, data) => ({
    classes,
    position: { x, y },
    data: { label: '', width, height, ...data },
  });

  function nodesOf(card, focus) {
    const { table, x, width } = card;
    const within = ({ y, height }) => ({ x, y, width: width - 2, height: height - 2 });
    function part(kind, place, label, column) {
      const focused = focus.table === table && focus.column === column;
      const title = column ? `${table.name}.${column.name}` : table.name;
      const data = { id: idOf(table, column), label, title, href: Route.toColumn(table, column) };
      return node(focused ? `${kind} focus` : kind, within(place), data);
    }
    const row = (each) =>
      each.column
        ? part(each.kind, each, each.label, each.column)
        : node(each.kind, within(each), { label: each.label });
    return [node('card', card, { hue: table.hue }), part('head', card.head, card.label), ...card.rows.map(row)];
  }

  /** Cytoscape wants control points along and across the straight line between the ends. */
  function edgeOf({ from, fromColumn, to, toColumn, start, end, controls, kind }) {
    const [dx, dy] = [end.x - start.x, end.y - start.y];
    const length = Math.hypot(dx, dy);
    return {
      classes: kind,
      data: {
        source: idOf(from, fromColumn),
        target: idOf(to, toColumn),
        weights: controls.map(({ x, y }) => ((x - start.x) * dx + (y - start.y) * dy) / length ** 2),
        distances: controls.map(({ x, y }) => ((y - start.y) * dx - (x - start.x) * dy) / length),
      },
    };
  }

  function fit() {
    cy.fit(undefined, 24);
    if (cy.zoom() > MAX_FITTED_ZOOM) cy.zoom(MAX_FITTED_ZOOM).center();
  }

  const zoom = (factor) =>
    cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });

  const KEYS = {
    ArrowLeft: () => cy.panBy({ x: STEP, y: 0 }),
    ArrowRight: () => cy.panBy({ x: -STEP, y: 0 }),
    ArrowUp: () => cy.panBy({ x: 0, y: STEP }),
    ArrowDown: () => cy.panBy({ x: 0, y: -STEP }),
  };

  function start() {
    const container = byId('graph');
    cy = cytoscape({
      container,
      style: styles(),
      minZoom: 0.1,
      maxZoom: 3,
      autoungrabify: true,
      autounselectify: true,
      boxSelectionEnabled: false,
    });
    cy.on('tap', 'node', (event) => (location.hash = event.target.data('href')));
    cy.on('mouseover mouseout', 'node', ({ type, target }) => {
      const over = type === 'mouseover';
      target.toggleClass('hover', over);
      container.style.cursor = over ? 'pointer' : '';
      container.title = over ? target.data('title') : '';
    });
    container.addEventListener('keydown', (event) => KEYS[event.key]?.());
    document.addEventListener('themechange', () => cy.style(styles()));
    addEventListener('resize', () => container.offsetParent && cy.resize() && fit());
  }

  return {
    fit,
    zoom,
    cytoscape: () => cy,

    /** Answers whether part of the scene lies outside the window. */
    draw(scene) {
      if (!cy) start();
      cy.resize();
      const drawing = Layout(scene);
      cy.batch(() => {
        cy.elements().remove();
        cy.add([
          ...drawing.boxes.map((box) => node('box', box, { label: box.label, hue: box.hue })),
          ...drawing.cards.flatMap((card) => nodesOf(card, drawing.focus)),
          ...drawing.wires
            .filter((wire) => wire.label)
            .map(({ label, labelAt, labelWidth, labelHeight }) =>
              node('window', { ...labelAt, width: labelWidth, height: labelHeight }, { label }),
            ),
          ...drawing.wires.map(edgeOf),
        ]);
      });
      fit();
      // Better a part that can be read than a whole that cannot.
      const cropped = cy.zoom() < MIN_LEGIBLE_ZOOM && Boolean(drawing.focus.table);
      if (cropped) cy.zoom(MIN_LEGIBLE_ZOOM).center(cy.nodes('.focus'));
      return cropped;
    },
  };
})();
