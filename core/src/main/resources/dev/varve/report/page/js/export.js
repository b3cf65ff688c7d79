// Saves what the graph shows. Cytoscape writes PNG itself; the SVG is made from its shapes and computed styles.

const Export = (() => {
  const MARGIN = 24;
  const MAX_PIXELS = 8000;

  function text(element, { x, y }) {
    return (
      element.data('label') &&
      svg(
        'text',
        {
          x,
          y,
          fill: element.style('color'),
          'font-size': element.style('font-size'),
          'font-weight': element.style('font-weight'),
          'text-anchor': 'middle',
          'dominant-baseline': 'central',
        },
        element.data('label'),
      )
    );
  }

  function shape(node) {
    const { x, y } = node.position();
    const [width, height] = [node.width(), node.height()];
    return [
      svg('rect', {
        x: x - width / 2,
        y: y - height / 2,
        width,
        height,
        rx: node.style('corner-radius'),
        fill: node.style('background-color'),
        'fill-opacity': node.style('background-opacity'),
        stroke: node.style('border-color'),
        'stroke-width': node.style('border-width'),
      }),
      text(node, { x, y: node.hasClass('box') ? y - height / 2 + 12 : y }),
    ];
  }

  function line(edge) {
    const [start, end, controls] = [edge.sourceEndpoint(), edge.targetEndpoint(), edge.controlPoints()];
    const curves = controls.map((control, i) => {
      const next = controls[i + 1];
      const stop = next ? { x: (control.x + next.x) / 2, y: (control.y + next.y) / 2 } : end;
      return `Q${control.x} ${control.y} ${stop.x} ${stop.y}`;
    });
    const colour = edge.style('line-color');
    return [
      svg('path', {
        d: `M${start.x} ${start.y}${curves.join('')}`,
        fill: 'none',
        stroke: colour,
        'stroke-width': edge.style('width'),
        'stroke-dasharray': edge.hasClass('indirect') && '4 4',
      }),
      svg('path', { d: `M${end.x} ${end.y}l-7 -3.5v7z`, fill: colour }),
    ];
  }

  function picture(cy) {
    const { x1, y1, w, h: tall } = cy.elements().boundingBox();
    const frame = { x: x1 - MARGIN, y: y1 - MARGIN, width: w + 2 * MARGIN, height: tall + 2 * MARGIN };
    return svg(
      'svg',
      {
        viewBox: Object.values(frame).join(' '),
        width: frame.width,
        height: frame.height,
        'font-family': Theme.value('--sans'),
      },
      svg('rect', { ...frame, fill: Theme.value('--canvas') }),
      cy.nodes('.box').map(shape),
      cy.edges().map(line),
      cy.nodes().not('.box').map(shape),
    );
  }

  function save(blob, extension) {
    const href = URL.createObjectURL(blob);
    h('a', { href, download: `lineage.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  return {
    svg: () =>
      save(
        new Blob([new XMLSerializer().serializeToString(picture(Graph.cytoscape()))], { type: 'image/svg+xml' }),
        'svg',
      ),
    png() {
      const cy = Graph.cytoscape();
      const { w, h: tall } = cy.elements().boundingBox();
      save(
        cy.png({
          output: 'blob',
          full: true,
          scale: Math.min(2, MAX_PIXELS / Math.max(w, tall)),
          bg: Theme.value('--canvas'),
        }),
        'png',
      );
    },
  };
})();
