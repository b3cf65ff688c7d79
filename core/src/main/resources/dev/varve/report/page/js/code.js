// Scripts and excerpts of them, with line numbers, colours and a marked stretch.

const Code = (() => {
  const KEYWORDS = `add all alter and as asc between by case cast create cross delete desc distinct distribute drop else end
    exists external from full group having if in inner insert into is join lateral left like limit matched merge not null
    on or order outer over overwrite partition partitioned right select set table temporary then truncate union update use
    using values view when where with`;
  const TOKEN = new RegExp(
    String.raw`(?<comment>--.*|/\*.*?\*/)|(?<string>'(?:\\.|[^'\\])*')|(?<parameter>\$\{[^}]*\}|\$\[[^\]]*\]|\$\w+)` +
      String.raw`|(?<keyword>(?<![\w.])(?:${KEYWORDS.split(/\s+/).join('|')})\b)`,
    'gi',
  );
  const EXCERPT_LINES = 5;
  const EXCERPT_WIDTH = 160;

  const withParameters = (string) =>
    string.split(/(\$\{[^}]*\})/).map((part, i) => (i % 2 ? h('span.parameter', part) : part));

  function coloured(text) {
    const parts = [];
    let done = 0;
    for (const token of text.matchAll(TOKEN)) {
      const kind = Object.keys(token.groups).find((name) => token.groups[name] !== undefined);
      parts.push(
        text.slice(done, token.index),
        h(`span.${kind}`, kind === 'string' ? withParameters(token[0]) : token[0]),
      );
      done = token.index + token[0].length;
    }
    return [...parts, text.slice(done)];
  }

  function linesOf(script) {
    script.lines ??= [...script.text.trimEnd().matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)]
      .filter((found, i) => found[0] !== '' || i === 0)
      .map((found, i) => ({ number: i + 1, start: found.index, text: found[1] }));
    return script.lines;
  }

  const lineAt = (script, offset) => linesOf(script).findLast((line) => line.start <= offset);

  function render(line, [, start, end] = [0, 0, 0]) {
    const from = Math.max(0, start - line.start);
    const to = end - line.start;
    // A wrapped line goes on under its own start.
    const attributes = {
      'data-number': line.number,
      style: `--indent: ${Math.min(12, line.text.search(/\S|$/)) + 2}ch`,
    };
    if (to <= from || from >= line.text.length) return h('div.line', attributes, coloured(line.text));
    const [before, marked, after] = [[0, from], [from, to], [to]].map((ends) => coloured(line.text.slice(...ends)));
    return h('div.line.lit', attributes, before, h('mark', marked), after);
  }

  /** The line without the indent that it shares with the others, and cut to what is near the offset. */
  function narrowed(line, indent, start) {
    const from = Math.max(indent, Math.min(start - line.start, line.text.length) - EXCERPT_WIDTH / 2);
    const [open, close] = [from > indent ? '…' : '', line.text.length > from + EXCERPT_WIDTH ? '…' : ''];
    const text = open + line.text.slice(from, from + EXCERPT_WIDTH) + close;
    return { number: line.number, start: line.start + from - open.length, text };
  }

  const frame = (caption, lines) => h('figure.code', h('figcaption', caption), h('div.lines', lines));

  const lineOf = ([script, start]) => lineAt(Model.scripts[script], start).number;

  function linkTo(place) {
    const [script, line] = [Model.scripts[place[0]], lineOf(place)];
    return h('a', { href: Route.toScript(script, line) }, breakable(`${script.name}:${line}`));
  }

  function linesAround(place) {
    const [script, start, end] = place;
    const first = lineOf(place);
    const last = Math.min(lineOf([script, Math.max(start, end - 1)]), first + EXCERPT_LINES - 1);
    const lines = linesOf(Model.scripts[script]).slice(first - 1, last);
    const indent = Math.min(...lines.map((line) => Math.max(0, line.text.search(/\S/))));
    return lines.map((line) => render(narrowed(line, indent, start), place));
  }

  return {
    linkTo,
    lineOf,

    /** The lines of one or more places in a script. */
    excerpt: (...places) => frame(linkTo(places[0]), places.map(linesAround)),

    /** `notes` maps a line's number to what stands below it. Runs of blank lines, as shell code leaves, shrink to one. */
    whole(caption, script, notes = new Map()) {
      const lines = linesOf(script).filter(
        (line, i, all) => line.text.trim() || all[i - 1]?.text.trim() || notes.has(line.number),
      );
      return frame(
        caption,
        lines.map((line) => {
          const below = notes.get(line.number) ?? [];
          return [render(line, below[0]?.place), below.map((note) => note.element)];
        }),
      );
    },
  };
})();
