// Building elements. Children are appended as nodes or as text and never parsed, so no name can become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false && child !== '') element.append(child);
  }
  return element;
}

/** `h('a.row', {href}, 'text')`: a tag with its classes, optional attributes, then children. */
function h(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  return fill(document.createElement(tag), { class: classes.join(' ') || null, ...attributes }, rest);
}

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const byId = (id) => document.getElementById(id);

function show(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

const grouped = (number) => number.toLocaleString('en');
const count = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? '' : 's'}`;
const period = (from, to) => (from === to ? from : `${from} .. ${to}`);

/** A message, with its `names` set as code. */
const prose = (text) => text.split(/`([^`]*)`/).map((part, i) => (i % 2 ? h('code', part) : part));

/** A long name or path, which may wrap after a separator. */
const breakable = (name) =>
  name.length < 30 ? name : name.split(/(?<=[._/])(?!\w+:\d+$)/).map((part) => [part, h('wbr')]);

/** The first few items, and a button for the rest. */
function some(items, render, size) {
  const rest = items.slice(size);
  const more =
    rest.length > 0 &&
    h('button.quiet', { type: 'button', onclick: reveal }, `Show more (${grouped(rest.length)} left)`);
  function reveal() {
    more.replaceWith(...some(rest, render, size));
  }
  return [...items.slice(0, size).map(render), ...(more ? [more] : [])];
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
