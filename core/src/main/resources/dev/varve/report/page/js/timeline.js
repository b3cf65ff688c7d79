// Dates side by side: an axis, and strips of one bar a date. A strip is one path a state, however many dates it has.

const Timeline = (() => {
  const MAX_TICKS = 10;
  /** Past this, gaps between the bars would be all that shows. */
  const MAX_SPACED = 200;

  return {
    axis(dates) {
      const starts = dates.map((date, i) => i).filter((i) => dates[i].slice(0, 7) !== dates[i - 1]?.slice(0, 7));
      const byMonth = starts.length > 2;
      const candidates = byMonth
        ? starts.filter((i) => i > 0 || starts[1] > dates.length / MAX_TICKS)
        : dates.map((date, i) => i);
      const every = Math.ceil(candidates.length / MAX_TICKS);
      const ticks = candidates.filter((i, n) => n % every === 0 && i <= dates.length * 0.94);
      return h(
        'div.axis',
        ticks.map((i) =>
          h(
            'span',
            { style: `left: ${(100 * i) / dates.length}%` },
            byMonth ? dates[i].slice(0, 7) : dates[i].slice(i ? 5 : 0),
          ),
        ),
      );
    },

    /** Each bar is `{state, height (0 to 1), title}`, or missing. */
    strip(bars, label) {
      const width = bars.length > MAX_SPACED ? 1 : 0.86;
      const shapes = groupBy(
        bars.flatMap((bar, x) => (bar ? [{ ...bar, x }] : [])),
        (bar) => bar.state,
      );
      function describe(event) {
        const { left, width: pixels } = event.currentTarget.getBoundingClientRect();
        event.currentTarget.title = bars[Math.floor(((event.clientX - left) / pixels) * bars.length)]?.title ?? '';
      }
      return h(
        'div.strip',
        { onpointermove: describe, role: 'img', 'aria-label': label },
        svg(
          'svg',
          { viewBox: `0 0 ${bars.length} 1`, preserveAspectRatio: 'none' },
          [...shapes].map(([state, own]) =>
            svg('path', {
              class: `is-${state}`,
              d: own.map((bar) => `M${bar.x} 1v${-bar.height}h${width}V1z`).join(''),
            }),
          ),
        ),
      );
    },

    legend: (entries) =>
      h(
        'p.legend',
        Object.entries(entries).map(([state, words]) => h('span', h(`span.dot.is-${state}`), words)),
      ),
  };
})();
