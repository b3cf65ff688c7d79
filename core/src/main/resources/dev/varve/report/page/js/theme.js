// Light or dark: the system's choice, until the reader makes one.

const Theme = (() => {
  const root = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)');

  function set(dark) {
    root.dataset.theme = dark ? 'dark' : 'light';
    byId('theme').textContent = dark ? 'Light' : 'Dark';
    document.dispatchEvent(new Event('themechange'));
  }

  byId('theme').addEventListener('click', () => set(root.dataset.theme !== 'dark'));
  system.addEventListener('change', () => set(system.matches));
  set(system.matches);

  return { value: (variable) => getComputedStyle(root).getPropertyValue(variable).trim() };
})();
