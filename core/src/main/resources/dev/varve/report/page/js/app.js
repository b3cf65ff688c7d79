// Shows the view that the address names, and listens for the keys that work everywhere.

const App = (() => {
  const nothingToDraw = () => h('p.empty', 'These scripts name no table.');
  const errors = Model.findings.some((finding) => finding.severity === 'error');
  const VIEWS = [
    { name: 'lineage', tab: 'Lineage', sheet: Model.tables.length ? null : nothingToDraw },
    Model.warehouse && { name: 'calendar', tab: 'Calendar', sheet: Calendar.view },
    Model.plan && { name: 'plan', tab: 'Plan', sheet: planView },
    Model.impact && { name: 'impact', tab: 'Impact', sheet: impactView },
    {
      name: 'findings',
      tab: [
        'Findings',
        Model.findings.length > 0 && h(`span.badge.${errors ? 'error' : 'warning'}`, grouped(Model.findings.length)),
      ],
      sheet: Findings.view,
    },
    Model.paste && { name: 'paste', tab: 'Paste SQL', sheet: pasteView },
    { name: 'script', sheet: Findings.scriptView },
  ].filter(Boolean);

  const tabs = new Map(
    VIEWS.filter((view) => view.tab).map((view) => [view, h('a', { href: Route.href({ view: view.name }) }, view.tab)]),
  );

  function showSheet(view, state) {
    const sheet = byId('sheet');
    const hadFocus = sheet.contains(document.activeElement);
    show(sheet, h('div', view.sheet(state)));
    sheet.scrollTop = 0;
    if (hadFocus) sheet.querySelector('[aria-current]')?.focus();
    const target = sheet.querySelector('.target');
    target?.scrollIntoView({ block: target.matches('.line') ? 'center' : 'nearest' });
  }

  function render() {
    const state = Route.read();
    const opening = Model.paste && Model.files === 0 ? 'paste' : 'lineage';
    const view = VIEWS.find(({ name }) => name === (state.view ?? opening)) ?? VIEWS[0];
    tabs.forEach((tab, own) =>
      own === view ? tab.setAttribute('aria-current', 'page') : tab.removeAttribute('aria-current'),
    );
    // Coming back to a tab finds it as it was left.
    tabs.get(view)?.setAttribute('href', Route.href({ ...state, view: view.name }));
    byId('lineage').hidden = Boolean(view.sheet);
    byId('sheet').hidden = !view.sheet;
    if (view.sheet) showSheet(view, state);
    else LineageView(state);
  }

  const KEYS = {
    '/': () => byId('search').focus(),
    Escape: () => document.querySelector('#details .close')?.click(),
    '+': () => byId('zoom-in').click(),
    '=': () => byId('zoom-in').click(),
    '-': () => byId('zoom-out').click(),
    f: () => byId('fit').click(),
  };

  addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches('input, textarea, select')) return;
    const tab = [...tabs.values()][Number(event.key) - 1];
    const action = tab ? () => tab.click() : !byId('lineage').hidden && KEYS[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  });
  addEventListener('hashchange', render);

  document.title = Model.title ? `${Model.title} · Varve` : 'Varve';
  show(byId('title'), Model.title);
  show(byId('tabs'), [...tabs.values()]);
  render();
})();
