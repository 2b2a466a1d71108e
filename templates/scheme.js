// Gives the source viewer, which has no theme, the light or dark colours that the reader chose for the site.
// Each theme stores that choice in its own way, so the site's pages note how they look, and the viewer reads the note.
(() => {
  // Several sites can share one origin, and with it the storage.
  const KEY = `repoplan-scheme:${new URL(".", document.currentScript.src).pathname}`;
  const root = document.documentElement;

  // A browser that blocks storage throws. The viewer then keeps to the system's scheme.
  function withStorage(use) {
    try {
      use(localStorage);
    } catch {}
  }

  function noteScheme() {
    const rgb = getComputedStyle(document.body).color.match(/^rgba?\((\d+), (\d+), (\d+)/);
    if (!rgb) return withStorage((storage) => storage.removeItem(KEY));
    const [red, green, blue] = rgb.slice(1).map(Number);
    const hasLightText = (red + green + blue) / 3 > 128;
    withStorage((storage) => storage.setItem(KEY, hasLightText ? "dark" : "light"));
  }

  function applyScheme() {
    withStorage((storage) => (root.style.colorScheme = storage.getItem(KEY) ?? ""));
  }

  if (root.matches(".repoplan-source")) {
    applyScheme();
    addEventListener("pageshow", applyScheme);
    addEventListener("storage", applyScheme);
  } else {
    // A theme's toggle sets an attribute on one of these two elements.
    const toggles = new MutationObserver(noteScheme);
    addEventListener("pageshow", noteScheme);
    repoplanNavigation.onPage(() => {
      noteScheme();
      for (const element of [root, document.body]) toggles.observe(element, { attributes: true });
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", noteScheme);
  }
})();
