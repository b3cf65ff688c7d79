// Which dates each table has, how many rows, and past runs.

const Calendar = (() => {
  const STATES = {
    present: 'present: the taller, the more rows',
    unusual: 'unusual: under half or over twice the days around it',
    empty: 'empty',
    missing: 'missing',
    failed: 'failed',
  };
  const AROUND = 7;
  /** Among fewer rows than this, halving is chance. */
  const MIN_ROWS = 10;
  const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

  function isUnusual(days, i) {
    const near = days
      .slice(Math.max(0, i - AROUND), i + AROUND + 1)
      .filter((day) => day.rows > 0)
      .map((day) => day.rows)
      .sort((a, b) => a - b);
    const usual = near[near.length >> 1];
    const { rows } = days[i];
    return rows > 0 && near.length > 3 && Math.max(usual, rows) >= MIN_ROWS && (rows < usual / 2 || rows > usual * 2);
  }

  function daysOf(calendar) {
    calendar.judged ??= calendar.days.map((day, i) => {
      const state = day.state === 'present' && isUnusual(calendar.days, i) ? 'unusual' : day.state;
      return {
        ...day,
        state,
        title: `${day.date}: ${[day.rows > 0 && count(day.rows, 'row'), state !== 'present' && state].filter(Boolean).join(', ') || state}`,
      };
    });
    return calendar.judged;
  }

  function strip(calendar, dates = calendar.days.map((day) => day.date)) {
    const days = daysOf(calendar);
    const most = days.reduce((max, day) => Math.max(max, day.rows ?? 0), 1);
    const bars = new Map(
      days.map((day) => [
        day.date,
        {
          ...day,
          height:
            day.state === 'present' && day.rows
              ? Math.max(0.08, (0.8 * day.rows) / most)
              : day.state === 'present'
                ? 0.8
                : 1,
        },
      ]),
    );
    return Timeline.strip(
      dates.map((date) => bars.get(date)),
      `Dates of ${calendar.table}`,
    );
  }

  function summary(calendar) {
    const days = groupBy(daysOf(calendar), (day) => day.state);
    const bad = Object.keys(STATES).filter((state) => state !== 'present' && days.has(state));
    return bad.length === 0
      ? h('span.badge', `${count(calendar.days.length, 'date')}, all present`)
      : bad.map((state) => h('span.badge', h(`span.dot.is-${state}`), `${grouped(days.get(state).length)} ${state}`));
  }

  /** A table kept by the hour shows each day's total, in the state of its worst hour. */
  function wholeDay(hours) {
    if (hours.length < 2) return hours[0];
    const worst = Object.keys(STATES).findLast((state) => hours.some((hour) => hour.state === state));
    const rows = hours[0].rows == null ? null : hours.reduce((sum, hour) => sum + hour.rows, 0);
    return { state: worst, rows, title: hours.map((hour) => hour.title).join('\n') };
  }

  function month([name, days]) {
    const first = new Date(`${name}-01T00:00Z`);
    const length = new Date(Date.UTC(first.getUTCFullYear(), first.getUTCMonth() + 1, 0)).getUTCDate();
    const cell = (number) => {
      const day = wholeDay(days.filter((each) => Number(each.date.slice(8, 10)) === number));
      const attributes = { title: day?.title, style: number === 1 && `grid-column: ${first.getUTCDay() || 7}` };
      return h(
        `div.day${day ? `.is-${day.state}` : ''}`,
        attributes,
        h('small', String(number)),
        day &&
          h(
            'span.number',
            day.state === 'failed'
              ? 'failed'
              : day.rows == null || (day.state === 'missing' && !day.rows)
                ? ''
                : compact.format(day.rows),
          ),
      );
    };
    return h(
      'div.month',
      h('h3', first.toLocaleString('en', { month: 'long', year: 'numeric', timeZone: 'UTC' })),
      [...'MTWTFSS'].map((letter) => h('small', letter)),
      Array.from({ length }, (_, i) => cell(i + 1)),
    );
  }

  function overview(calendars, chosen) {
    const dates = [...new Set(calendars.flatMap((calendar) => calendar.days.map((day) => day.date)))].sort();
    const row = (calendar) => [
      h(
        'a.row',
        {
          href: Route.href({ view: 'calendar', table: calendar.table }),
          title: calendar.table,
          'aria-current': calendar === chosen && 'true',
        },
        h('span.clip', calendar.table),
      ),
      strip(calendar, dates),
      h('div.badges', summary(calendar)),
    ];
    return h(
      'section.card.stack',
      h('div.timeline', h('span'), Timeline.axis(dates), h('span'), calendars.map(row)),
      Timeline.legend(STATES),
    );
  }

  function runs(past) {
    const when = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'short' }); // Swedish is ISO order.
    const row = (run) =>
      h(
        'tr',
        h('td', when.format(run.started)),
        h('td', h('span.muted', run.command), ' ', run.subject),
        h('td', run.dates),
        h('td', h('span', { class: `badge ${run.outcome}` }, run.outcome)),
        h('td.number', run.rows == null ? '' : grouped(run.rows)),
      );
    return h(
      'section.card.stack',
      h('h3', 'Past runs'),
      past.length === 0
        ? h('p.muted', 'Varve has run nothing here yet.')
        : h(
            'table',
            h(
              'tr',
              ['Started', 'Run', 'Dates', 'Outcome'].map((name) => h('th', name)),
              h('th.number', 'Rows'),
            ),
            past.map(row),
          ),
    );
  }

  function view(state) {
    const { calendars } = Model.warehouse;
    const chosen = calendars.find((calendar) => calendar.table === state.table);
    return [
      h(
        'header',
        h('h2', 'Calendar'),
        h(
          'p.muted',
          calendars.length
            ? 'The dates that each table holds. Choose a table for its row counts.'
            : 'None of the tables is partitioned by date in this warehouse.',
        ),
      ),
      calendars.length > 0 && overview(calendars, chosen),
      chosen &&
        h(
          'section.card.stack.target',
          h('h2', chosen.table),
          h('div.months', [...groupBy(daysOf(chosen), (day) => day.date.slice(0, 7))].map(month)),
        ),
      runs(Model.warehouse.runs),
    ];
  }

  return { strip, summary, view };
})();
