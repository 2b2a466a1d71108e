// Helps the theme's search: shows the symbol that a result names, and lets Material search from disk.
(() => {
  // A symbol's result leads to PAGE#code:PATH::NAME.
  function reveal() {
    const [, path, name] = location.hash.match(/^#code:(.*)::(.*)$/) ?? [];
    const cites = [...document.querySelectorAll(".repoplan-page .repoplan-cite")].filter(
      (cite) => path && !cite.closest("svg") && cite.dataset.path === decodeURIComponent(path),
    );
    // If the page does not name it, the last citation of its file is in the list of files.
    const found = cites.find((cite) => cite.dataset.symbol === decodeURIComponent(name))
      ?? cites.findLast((cite) => !cite.closest(".repoplan-sources"));
    if (!found) return;
    found.closest("details")?.setAttribute("open", "");
    found.scrollIntoView({ block: "center" });
    found.focus({ preventScroll: true, focusVisible: true });
  }
  addEventListener("load", reveal);
  addEventListener("hashchange", reveal);

  // A page from disk may start no worker, so Material's runs in a hidden frame.
  if (location.protocol !== "file:" || !document.querySelector(".md-search") || "IFrameWorker" in window) return;
  window.Worker = class extends EventTarget {
    constructor(src) {
      super();
      const frame = document.body.appendChild(Object.assign(document.createElement("iframe"), { hidden: true }));
      const scope = frame.contentWindow;
      const run = (src) => new Promise((onload) => {
        scope.document.head.append(Object.assign(scope.document.createElement("script"), { src, onload, async: false }));
      });
      scope.postMessage = (data) => this.dispatchEvent(new MessageEvent("message", { data }));
      scope.importScripts = (...urls) => Promise.all(urls.map((url) => run(new URL(url, address))));
      const address = new URL(src, location.href), ready = run(address);
      this.postMessage = (data) => ready.then(() => scope.dispatchEvent(new MessageEvent("message", { data })));
    }
  };
})();
