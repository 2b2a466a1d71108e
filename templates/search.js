// Shows what a hit of the wiki's search names.
//
// A hit leads to PAGE#find:WORDS, or to PAGE#find:WORDS:PATH:NAME. WORDS are those that a passage starts with,
// and the rest picks a citation in it.
(() => {
  const PASSAGES = "h1, h2, h3, h4, h5, h6, p, li, tr, pre, dt, dd, summary";
  // The index has none of these.
  const UNINDEXED = ".repoplan-diagram, .repoplan-sources, .repoplan-step-code";
  const lettersOf = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

  function textOf(passage) {
    const copy = passage.cloneNode(true);
    copy.querySelectorAll(".repoplan-api, .repoplan-evidence, .repoplan-cite").forEach((link) => link.querySelector("code") || link.remove());
    return lettersOf(copy.textContent);
  }

  function find(words, path, name) {
    const inPage = (selector) =>
      [...document.querySelectorAll(`.repoplan-page :is(${selector})`)].filter((each) => !each.closest(UNINDEXED));
    const start = lettersOf(words);
    if (!path) {
      const starting = inPage(PASSAGES).filter((passage) => textOf(passage).startsWith(start));
      return starting.find((passage) => textOf(passage) === start) ?? starting[0];
    }
    const ofFile = inPage(".repoplan-cite").filter((cite) => cite.dataset.path === path);
    const cites = ofFile.filter((cite) => textOf(cite.closest("tr") ?? cite.closest(PASSAGES) ?? cite).startsWith(start));
    const isRoute = (cite) => name.endsWith(` ${cite.textContent}`) && cite.previousSibling?.textContent.endsWith(name.slice(0, -cite.textContent.length));
    const isNamed = (cite) => (cite.dataset.symbol ?? cite.textContent) === name || isRoute(cite);
    if (cites.length && isNamed(cites[0])) return cites[0];
    // A line within a function may bear its name too. An old address may name words that have changed since.
    return cites.find((cite) => cite.dataset.symbol === name) ?? cites.find(isNamed) ?? cites[0] ?? ofFile.find(isNamed);
  }

  function reveal() {
    document.querySelector(".repoplan-found")?.classList.remove("repoplan-found");
    if (!location.hash.startsWith("#find:")) return;
    // Unlike `decodeURIComponent`, this does not throw on an address that was cut short.
    const parts = location.hash.split(":").slice(1).map((part) => new URLSearchParams(`part=${part}`).get("part"));
    const found = find(parts[0], parts[1], parts[2] ?? "");
    if (!found) return;
    for (let fold = found.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    if (!found.matches("a")) found.tabIndex = -1;
    found.classList.add("repoplan-found");
    found.scrollIntoView({ block: found.offsetHeight > innerHeight / 2 ? "start" : "center", behavior: "instant" });
    found.focus({ preventScroll: true, focusVisible: found.matches("a") });
  }
  repoplanNavigation.onAddress(reveal);
})();
