// What `varve check` found: as a list by code, and inside each script at its line.

const Findings = (() => {
  const PAGE = 50;
  const ordered = Model.findings.toSorted((a, b) => (b.severity === 'error') - (a.severity === 'error'));

  const headline = (finding) =>
    h('p.headline', h(`span.badge.${finding.severity}`, finding.code), h('strong', prose(finding.message)));
  const advice = (finding) => finding.help.map((line) => h('p.muted', prose(line[0].toUpperCase() + line.slice(1))));
  const card = (finding) =>
    h('article.card.stack', headline(finding), finding.place && Code.excerpt(finding.place), advice(finding));

  function view(state) {
    const byCode = groupBy(ordered, (finding) => finding.code);
    const code = byCode.has(state.code) ? state.code : undefined;
    const errors = ordered.filter((finding) => finding.severity === 'error').length;
    const choice = (value, label, own, tone) =>
      h(
        'a.row',
        { href: Route.href({ view: 'findings', code: value }), 'aria-current': value === code && 'true' },
        h('span.clip', label),
        h(`span.badge${tone}`, grouped(own.length)),
      );
    return [
      h(
        'header',
        h('h2', 'Findings'),
        h(
          'p.muted',
          ordered.length ? `${count(errors, 'error')} and ${count(ordered.length - errors, 'warning')}` : 'No problems',
          ` in ${count(Model.files, 'file')}.`,
        ),
      ),
      ordered.length > 0 &&
        h(
          'div.split',
          h(
            'nav.card',
            { 'aria-label': 'Codes' },
            choice(undefined, 'All', ordered, ''),
            [...byCode]
              .sort(([a], [b]) => a.localeCompare(b))
              .map(([name, own]) => choice(name, name, own, `.${own[0].severity}`)),
          ),
          h('div.stack', some(byCode.get(code) ?? ordered, card, PAGE)),
        ),
    ];
  }

  function scriptView(state) {
    const script = Model.script(state.script);
    if (!script) return h('p.empty', 'This page has no such script.');
    const notes = Model.findings
      .filter((finding) => Model.scripts[finding.place?.[0]] === script)
      .map((finding) => ({
        place: finding.place,
        element: h(`div.note.${finding.severity}`, headline(finding), advice(finding)),
      }));
    const code = Code.whole(
      count(notes.length, 'finding'),
      script,
      groupBy(notes, (note) => Code.lineOf(note.place)),
    );
    code.querySelector(`[data-number="${Number(state.line)}"]`)?.classList.add('lit', 'target');
    return [h('header', h('h2', script.name)), code];
  }

  return { card, view, scriptView };
})();
