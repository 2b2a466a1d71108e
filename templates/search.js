// Shows the symbol that a result of the theme's search names.
(() => {
  // A symbol's result leads to PAGE#code:PATH::NAME. An entry for several names has no NAME.
  function reveal() {
    const [, path, name] = location.hash.match(/^#code:(.*)::(.*)$/) ?? [];
    const cites = [...document.querySelectorAll(".repoplan-page .repoplan-cite")].filter(
      (cite) => path && !cite.closest("svg") && cite.dataset.path === decodeURIComponent(path),
    );
    // Material passes on what was typed, which may name a member.
    const typed = new URLSearchParams(location.search).get("h")?.toLowerCase();
    const isTyped = ({ dataset: { symbol = "" } }) =>
      (!name || symbol.startsWith(`${decodeURIComponent(name)}.`)) && `.${symbol.toLowerCase()}`.endsWith(`.${typed}`);
    // If the page does not name it, the last citation of its file is in the list of files.
    const found = cites.find(isTyped)
      ?? cites.find((cite) => cite.dataset.symbol === decodeURIComponent(name))
      ?? cites.findLast((cite) => !cite.closest(".repoplan-sources"));
    if (!found) return;
    found.closest("details")?.setAttribute("open", "");
    found.scrollIntoView({ block: "center" });
    found.focus({ preventScroll: true, focusVisible: true });
  }
  repoplanNavigation.onAddress(reveal);
})();
