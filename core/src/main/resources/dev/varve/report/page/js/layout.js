// Gives a scene its geometry: dagre puts the cards in layers, with each database's in one box.

const Layout = (() => {
  const HEAD = 30;
  const ROW = 22;
  const MAX_SPREAD = 1.6;
  const PADDING = 14;
  const MAX_TEXT = 250;
  const ruler = document.createElement('canvas').getContext('2d');

  function measure(text, size) {
    ruler.font = `500 ${size}px ${Theme.value('--sans')}`;
    return ruler.measureText(text).width;
  }

  /** Long names differ at both ends, so it is the middle that goes. */
  function shortened(text) {
    const letters = [...text];
    const kept = Math.floor((letters.length * MAX_TEXT) / measure(text, 13) / 2);
    return kept * 2 >= letters.length - 1
      ? text
      : `${letters.slice(0, kept).join('')}…${letters.slice(-kept).join('')}`;
  }

  /** A wire that ends where it starts is said in words, at the foot of its card. */
  const isLoop = (wire) => wire.from === wire.to && wire.fromColumn === wire.toColumn;

  function sized({ table, rows: columns }, wires) {
    const label = shortened(table.name.slice(table.database.length + 1));
    const gives = (column) =>
      wires.some((wire) => wire.kind === 'direct' && (wire.fromColumn === column || wire.toColumn === column));
    const rows = columns.map((column) => ({
      column,
      label: shortened(column.name),
      kind: gives(column) ? 'row lit' : 'row',
    }));
    const loop = wires.find((wire) => wire.from === table && isLoop(wire));
    if (loop)
      rows.push({ label: shortened(loop.label ? `reads itself: ${loop.label}` : 'reads itself'), kind: 'row remark' });
    const widest = Math.max(
      measure(label, 13),
      measure(table.database, 11) - PADDING,
      ...rows.map((row) => measure(row.label, 12)),
    );
    return { table, label, rows, width: Math.max(84, widest + 2 * PADDING), height: HEAD + rows.length * ROW };
  }

  function layered(cards, wires) {
    const graph = new dagre.graphlib.Graph({ compound: true });
    graph.setGraph({ rankdir: 'LR', nodesep: 12, edgesep: 14, ranksep: 16 });
    for (const card of cards) {
      graph.setNode(`t${card.table.id}`, card);
      graph.setNode(`d${card.table.database}`, {});
      graph.setParent(`t${card.table.id}`, `d${card.table.database}`);
    }
    for (const wire of wires.filter((each) => each.from !== each.to)) {
      graph.setEdge(`t${wire.from.id}`, `t${wire.to.id}`, {
        width: Math.max(16, measure(wire.label, 11)),
        height: 4,
        labelpos: 'c',
      });
    }
    dagre.layout(graph);
    return graph;
  }

  /** A tall graph leaves width unused, which its wires can have. */
  function spread(graph, aspect) {
    const { width, height } = graph.graph();
    const factor = Math.min(MAX_SPREAD, Math.max(1, (0.9 * aspect * height) / width));
    const points = [
      ...graph.nodes().map((id) => graph.node(id)),
      ...graph.edges().flatMap((id) => graph.edge(id).points),
    ];
    points.forEach((point) => (point.x *= factor));
  }

  function boxAround(cards) {
    const [left, right] = [
      Math.min(...cards.map((c) => c.x - c.width / 2)) - 9,
      Math.max(...cards.map((c) => c.x + c.width / 2)) + 9,
    ];
    const [top, bottom] = [
      Math.min(...cards.map((c) => c.top)) - 24,
      Math.max(...cards.map((c) => c.top + c.height)) + 9,
    ];
    const { database, hue } = cards[0].table;
    return {
      label: database,
      hue,
      x: (left + right) / 2,
      y: (top + bottom) / 2,
      width: right - left,
      height: bottom - top,
    };
  }

  /** The heights at which a wire must pass the layers between its ends. */
  function waypoints(edge, start, end) {
    const between = edge.points.slice(1, -1).filter((point) => point.x > start.x + 40 && point.x < end.x - 40);
    return edge.points.length <= 3
      ? []
      : between.filter(
          (point, i) =>
            i === 0 ||
            i === between.length - 1 ||
            Math.abs(point.y - between[i - 1].y) > 1 ||
            Math.abs(point.y - between[i + 1].y) > 1,
        );
  }

  /** Control points of a curve that leaves and meets every stop level. */
  function curve(stops) {
    return stops.slice(1).flatMap((to, i) => {
      const from = stops[i];
      const pull = (to.x - from.x) * 0.35;
      return [
        { x: from.x + pull, y: from.y },
        { x: to.x - pull, y: to.y },
      ];
    });
  }

  function route(wire, graph) {
    const [from, to] = [wire.from, wire.to].map((table) => graph.node(`t${table.id}`));
    const level = (card, column) => (column ? card.rows.find((row) => row.column === column) : card.head).y;
    const start = { x: from.x + from.width / 2, y: level(from, wire.fromColumn) };
    const end = { x: to.x - to.width / 2, y: level(to, wire.toColumn) };
    if (end.x > start.x)
      return {
        ...wire,
        start,
        end,
        controls: curve([start, ...waypoints(graph.edge(`t${wire.from.id}`, `t${wire.to.id}`), start, end), end]),
      };
    // Back to the same card or an earlier one: under both.
    const below = Math.max(from.top + from.height, to.top + to.height) + 18;
    const [out, back] = [start.x + 20, end.x - 24];
    return {
      ...wire,
      start,
      end,
      controls: [
        { x: out, y: start.y },
        { x: out, y: below },
        { x: (out + back) / 2, y: below },
        { x: back, y: below },
        { x: back, y: end.y },
      ],
    };
  }

  return function lay(scene, aspect) {
    const cards = scene.cards.map((card) => sized(card, scene.wires));
    const graph = layered(cards, scene.wires);
    spread(graph, aspect);
    const layers = groupBy(cards, (card) => Math.round(card.x));
    for (const card of cards) {
      card.width = Math.max(...layers.get(Math.round(card.x)).map((other) => other.width));
      card.top = card.y - card.height / 2;
      card.head = { y: card.top + HEAD / 2, height: HEAD };
      card.rows.forEach((row, i) => Object.assign(row, { y: card.top + HEAD + (i + 0.5) * ROW, height: ROW }));
    }
    return {
      cards,
      boxes: [...groupBy(cards, (card) => card.table.database).values()].map(boxAround),
      wires: scene.wires.filter((wire) => !isLoop(wire)).map((wire) => route(wire, graph)),
      focus: scene.focus,
    };
  };
})();
