// What must be run again after a correction, as a grid of scripts by dates.

function impactView() {
  const { changed, changedDates, dates, reruns, notes } = Model.impact;

  function row(label, own, state, exact = true) {
    const marked = new Set(own);
    const words = `${period(own[0], own.at(-1))}${own.length > 1 ? ` (${exact ? '' : 'at most '}${grouped(own.length)})` : ''}`;
    const bars = dates.map((date) => ({
      state: marked.has(date) ? state : 'untouched',
      height: 1,
      title: marked.has(date) ? `${date}: ${state}` : date,
    }));
    return [label, Timeline.strip(bars, words), h('span.muted', words)];
  }

  const rerun = ({ script, dates: own, reason, exact }) =>
    row(
      h(
        'a.row.step',
        { href: Route.toScript(Model.scripts[script]), title: Model.scripts[script].name },
        h('span.clip', Model.scripts[script].name),
        h('small', prose(reason)),
      ),
      own,
      'rerun',
      exact,
    );

  const runs = reruns.reduce((sum, each) => sum + each.dates.length, 0);
  return [
    h(
      'header',
      h('h2', 'Impact'),
      h(
        'p.muted',
        'After a change to ',
        h('code', changed),
        reruns.length
          ? `, ${count(reruns.length, 'script')} must run again: ${count(runs, 'run')} in all.`
          : ', no script needs to run again.',
      ),
    ),
    h(
      'section.card.stack',
      h(
        'div.timeline.flat',
        h('span'),
        Timeline.axis(dates),
        h('span'),
        row(h('div.row', h('strong.clip', changed)), changedDates, 'changed'),
        reruns.map(rerun),
      ),
      Timeline.legend({ changed: 'changed', rerun: 'run again', untouched: 'not affected' }),
    ),
    some(notes, Findings.card, 20),
  ];
}
