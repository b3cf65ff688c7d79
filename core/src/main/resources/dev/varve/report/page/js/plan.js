// The steps of a backfill, each with its script beside the SQL that will run.

function planView(state) {
  const { steps, range, warnings } = Model.plan;
  const position = Math.min(Math.max(1, Math.floor(state.step) || 1), steps.length);
  const modeOf = (step) => h(`span.badge.${step.mode}`, step.mode);

  const entry = (step, i) =>
    h(
      'a.row.step',
      {
        href: Route.href({ view: 'plan', step: i + 1 }),
        title: Model.scripts[step.script].name,
        'aria-current': i + 1 === position && 'true',
      },
      h('span.clip', `${i + 1}. ${Model.scripts[step.script].name}`),
      modeOf(step),
      h('small', period(step.from, step.to)),
    );

  function detail(step) {
    const script = Model.scripts[step.script];
    const fused = step.mode === 'fused';
    return h(
      'section.stack',
      h(
        'p.headline',
        modeOf(step),
        h(
          'strong',
          fused
            ? `${count(step.dates, 'date')} in ${count(step.statements, 'statement')}`
            : `${count(step.dates, 'date')}, one after another`,
        ),
        h('span.muted', prose(step.reason)),
      ),
      fused &&
        h(
          'p.muted',
          prose(
            'To run it by hand, take it from `varve render --fuse`, which adds the settings that it needs and empties the dates that get no rows.',
          ),
        ),
      h(
        'div.pair',
        Code.whole(script.name, script),
        Code.whole(fused ? `Fused, ${period(step.from, step.to)}` : `As it runs for ${step.from}`, { text: step.sql }),
      ),
    );
  }

  const fused = steps.filter((step) => step.mode === 'fused').length;
  return [
    h(
      'header',
      h('h2', 'Plan'),
      h(
        'p.muted',
        steps.length
          ? `${range}: ${count(steps.length, 'step')} in this order, ${grouped(fused)} fused. Nothing has been run.`
          : `${range}: ${warnings.length ? 'no plan could be made' : 'there is nothing to run'}.`,
      ),
    ),
    steps.length > 0 &&
      h('div.split', h('nav.card', { 'aria-label': 'Steps' }, steps.map(entry)), detail(steps[position - 1])),
    some(warnings, Findings.card, 20),
  ];
}
