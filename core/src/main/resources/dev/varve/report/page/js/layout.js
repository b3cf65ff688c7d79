// Gives a scene its geometry. dagre chooses the layers and heights; then each layer is regrouped by database.

const Layout = (() => {
  const HEAD = 30;
  const ROW = 22;
  const PADDING = 14;
  const CARD_GAP = 8;
  const BOX = { top: 24, side: 8, gap: 12 };
  const LANE = 18;
  const LABEL = 17;
  const LAYER_GAP = 66;
  const MAX_TEXT = 260;
  const ruler = document.createElement('canvas').getContext('2d');
  const font = Theme.value('--sans');

  const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);

  function measure(text, size) {
    ruler.font = `500 ${size}px ${font}`;
    return ruler.measureText(text).width;
  }

  /** Long names differ at both ends, so it is the middle that goes. */
  function shortened(text, room = MAX_TEXT) {
    const letters = [...text];
    const kept = Math.floor((letters.length * room) / measure(text, 13) / 2);
    const fits = letters.length === 0 || kept * 2 >= letters.length - 1;
    return fits ? text : `${letters.slice(0, kept).join('')}…${letters.slice(-kept).join('')}`;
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
    const graph = new dagre.graphlib.Graph().setGraph({
      rankdir: 'LR',
      nodesep: BOX.top,
      edgesep: LANE,
      ranksep: LAYER_GAP,
    });
    cards.forEach((card) => graph.setNode(card.table.id, card));
    for (const { from, to, labelWidth } of wires.filter((wire) => wire.from !== wire.to)) {
      graph.setEdge(from.id, to.id, { width: labelWidth || 1, height: 1, labelpos: 'c' });
    }
    dagre.layout(graph);
    return graph;
  }

  /** Moves blocks as little as it can so that none overlaps: those that would are merged, and centred together. */
  function stack(blocks) {
    const piles = [];
    for (const block of blocks.sort((a, b) => a.y - b.y)) {
      let pile = { members: [block], height: block.height, y: block.y };
      while (piles.length > 0 && piles.at(-1).y + piles.at(-1).height / 2 > pile.y - pile.height / 2) {
        const above = piles.pop();
        const height = above.height + pile.height;
        pile = {
          members: [...above.members, ...pile.members],
          height,
          y: (above.y * above.height + pile.y * pile.height) / height,
        };
      }
      piles.push(pile);
    }
    for (const { members, height, y } of piles) {
      members.reduce((top, block) => (block.y = top + block.height / 2) + block.height / 2, y - height / 2);
    }
  }

  /** One layer's cards, in a box for each database, and between the boxes the wires that only pass through. */
  function arrange(cards, passing) {
    const width = Math.max(...cards.map((card) => card.width));
    const groups = [
      ...groupBy(
        cards.sort((a, b) => a.y - b.y),
        (card) => card.table.database,
      ).values(),
    ].map((members) => ({
      members,
      y: sum(members, (card) => card.y) / members.length - (BOX.top - CARD_GAP) / 2,
      height: sum(members, (card) => card.height + CARD_GAP) + BOX.top + BOX.gap,
    }));
    stack([...groups, ...passing.map((point) => Object.assign(point, { height: LANE, width }))]);
    return groups.map(({ members, y, height }) => {
      let top = y - height / 2 + BOX.gap / 2 + BOX.top;
      for (const card of members) {
        Object.assign(card, { width, top, y: top + card.height / 2, head: { y: top + HEAD / 2, height: HEAD } });
        card.rows.forEach((row, i) => Object.assign(row, { y: top + HEAD + (i + 0.5) * ROW, height: ROW }));
        top += card.height + CARD_GAP;
      }
      const { table, x } = members[0];
      return { label: table.database, hue: table.hue, x, y, width: width + 2 * BOX.side, height: height - BOX.gap };
    });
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
    const [from, to] = [wire.from, wire.to].map((table) => graph.node(table.id));
    const level = (card, column) => (column ? card.rows.find((row) => row.column === column) : card.head).y;
    const start = { x: from.x + from.width / 2, y: level(from, wire.fromColumn) };
    const end = { x: to.x - to.width / 2, y: level(to, wire.toColumn) };
    if (end.x < start.x) {
      // Back to the same card or an earlier one: under both.
      const y = Math.max(from.top + from.height, to.top + to.height) + BOX.gap + 2;
      const [out, back, middle] = [start.x + 22, end.x - 26, (start.x + end.x) / 2];
      const controls = [
        { x: out, y: start.y },
        { x: out, y },
        { x: out - 20, y },
        { x: back + 20, y },
        { x: back, y },
        { x: back, y: end.y },
      ];
      return { ...wire, start, end, controls, labelAt: { x: middle, y } };
    }
    const lanes = graph.edge(wire.from.id, wire.to.id).points.filter((point) => point.width);
    const labelAt = wire.label && (lanes[0] ?? labelSpot(wire, start, end, graph));
    return { ...wire, start, end, lanes, labelAt };
  }

  /** A label sits at an end that no other wire shares, else halfway. */
  function labelSpot({ from, to, labelWidth: width }, start, end, graph) {
    const offset = BOX.side + 6 + width / 2;
    if (graph.outEdges(from.id).length === 1) return { x: start.x + offset, y: start.y, width };
    if (graph.inEdges(to.id).length === 1) return { x: end.x - offset, y: end.y, width };
    return { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2, width, height: LABEL + 2, halfway: true };
  }

  /** Parts the labels that meet halfway, then leads each wire level through its lanes or its label. */
  function finish(wires) {
    const halfway = wires.map((wire) => wire.labelAt).filter((spot) => spot?.halfway);
    groupBy(halfway, (spot) => Math.round(spot.x)).forEach(stack);
    return wires.map((wire) => {
      if (wire.controls) return wire;
      const level = wire.lanes.length === 0 && wire.labelAt ? [wire.labelAt] : wire.lanes;
      const stops = level.flatMap(({ x, y, width }) => [
        { x: x - width / 2, y },
        { x: x + width / 2, y },
      ]);
      return { ...wire, controls: curve([wire.start, ...stops, wire.end]) };
    });
  }

  return function lay(scene) {
    const cards = scene.cards.map((card) => sized(card, scene.wires));
    const wires = scene.wires
      .filter((wire) => !isLoop(wire))
      .map((wire) => {
        const label = shortened(wire.label, MAX_TEXT * 0.7);
        return { ...wire, label, labelWidth: label && measure(label, 11) + 10, labelHeight: LABEL };
      });
    const graph = layered(cards, wires);
    const passing = groupBy(
      graph.edges().flatMap((edge) => graph.edge(edge).points.slice(1, -1)),
      (point) => Math.round(point.x),
    );
    const boxes = [...groupBy(cards, (card) => Math.round(card.x))].flatMap(([x, layer]) =>
      arrange(layer, passing.get(x) ?? []),
    );
    return { cards, boxes, wires: finish(wires.map((wire) => route(wire, graph))), focus: scene.focus };
  };
})();
