// Puts the wiki's hits into the list of the host's own search, whose hits on the site's own pages keep their order.
(() => {
  const indexUrl = new URL("search-index.js", document.currentScript.src), root = new URL("../..", indexUrl);
  const EXCERPT = 200, BEFORE_MARK = 40;
  // How many hits of one side stand before the best of the other.
  const FIRST_HITS = 2;

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // Each host has a `box` around its results, and says how to read its query and how its hits look.
  const material = {
    box: ".md-search-result",
    list: ".md-search-result__list",
    input: ".md-search__input",
    item({ url, title, place }, excerpt) {
      const article = element("article", { className: "md-search-result__article md-typeset" }, element("h1", {}, title));
      article.append(element("p", { className: "repoplan-hit-place" }, place), element("p", {}, ...excerpt));
      const link = element("a", { href: url, className: "md-search-result__link", tabIndex: -1 }, article);
      return element("li", { className: "md-search-result__item" }, link);
    },
    isComplete: (item) => [...item.querySelectorAll("article")].some(
      (article) => Number(article.dataset.mdScore) > 0 && !article.querySelector(".md-search-result__terms"),
    ),
    finish(box, items, ours) {
      // Enter opens the hit with the highest score.
      for (const item of ours) item.querySelector("article").dataset.mdScore = item === items[0] ? Number.MAX_VALUE : 0;
      const { translations } = JSON.parse(document.getElementById("__config").textContent), meta = box.firstElementChild;
      // Material lists only its first hits, so its own count may be the greater.
      if (items.length && parseInt(meta.textContent.match(/\d+/)) > items.length) return;
      const text = translations[`search.result.${["none", "one"][items.length] ?? "other"}`];
      meta.textContent = text.replace("#", items.length);
    },
  };
  const mkdocs = {
    box: "#mkdocs-search-results",
    input: "#mkdocs-search-query",
    item: ({ url, title, place }, excerpt) => element(
      "article", {}, element("h3", {}, element("a", { href: url }, title)),
      element("p", { className: "repoplan-hit-place" }, place), element("p", {}, ...excerpt),
    ),
    finish(box, items) {
      // Outside the hits stands only "No results found" or "Searching...".
      if (items.length) [...box.childNodes].forEach((node) => items.includes(node) || node.remove());
      else box.replaceChildren(element("p", {}, box.dataset.noResultsText ?? ""));
    },
  };
  const sphinx = {
    box: "#search-results",
    list: "ul.search",
    item: ({ url, title, place }, excerpt) => element(
      "li", { className: "kind-text" }, element("a", { href: url }, title),
      element("span", {}, place && ` (${place})`), element("p", { className: "context" }, ...excerpt),
    ),
    finish(box, { length }) {
      const summary = box.querySelector(".search-summary");
      if (!summary?.textContent || !length) return;
      summary.textContent = Documentation.ngettext(
        "Search finished, found one page matching the search query.",
        "Search finished, found ${resultCount} pages matching the search query.", length,
      ).replace("${resultCount}", length);
    },
  };

  // Returns the text around the first marked word, as nodes.
  function excerptOf(text, mark) {
    const first = mark(text)[0]?.index ?? 0;
    const start = first < EXCERPT - BEFORE_MARK ? 0 : text.lastIndexOf(" ", first - BEFORE_MARK) + 1;
    const shown = (start ? "…" : "") + text.slice(start, start + EXCERPT) + (start + EXCERPT < text.length ? "…" : "");
    const nodes = [];
    let done = 0;
    for (const { 0: word, index } of mark(shown)) {
      nodes.push(shown.slice(done, index), element("mark", {}, word));
      done = index + word.length;
    }
    return [...nodes, shown.slice(done)];
  }

  // For a name in the code, the wiki's best hits come first. For ordinary words the site's own do, and the wiki's best is next.
  function merge(own, { hits, items, isCode }, query, host) {
    const good = items.filter((_, n) => hits[n].isComplete), named = items.filter((_, n) => hits[n].isNamed);
    if (isCode && named.length) return new Set([...named.slice(0, FIRST_HITS + 1), ...own, ...items]);
    const complete = own.filter(host.isComplete ?? Boolean);
    // One capitalised word is as likely a class as the title of a page.
    const isClass = /^\p{Lu}/u.test(query) && named.length;
    const first = (complete.length || good.length ? complete : own).slice(0, isClass ? 1 : FIRST_HITS);
    return new Set([...first, ...items.slice(0, FIRST_HITS + 1 - first.length), ...complete, ...good, ...own, ...items]);
  }

  const pageOf = (url) => new URL(url, root).pathname.replace(/index\.html$/, "");

  function join(host, box) {
    const input = host.input && document.querySelector(host.input);
    const observer = new MutationObserver(show), ours = new WeakSet();
    let isRequested, search, language, generated, answer;

    function load() {
      if (isRequested) return;
      isRequested = true;
      window.repoplanSearchIndex = (index) => {
        search = repoplanRanking(index);
        const folders = index.languages.map((folder) => new URL(folder, root)).sort((a, b) => b.href.length - a.href.length);
        language = folders.find((folder) => location.href.startsWith(folder)) ?? root;
        const pages = index.pages.filter((page) => !page.hasOwnText);
        generated = new Set(folders.flatMap((folder) => pages.map((page) => pageOf(new URL(page.url, folder)))));
        show();
      };
      // A script, because a page that is opened from disk may not fetch data.
      document.head.append(element("script", { src: indexUrl, charset: "utf-8" }));
    }

    function ask(query) {
      const { hits, isCode, mark } = search(query);
      const items = hits.map((hit) => {
        const url = new URL(hit.url, hit.isPage ? language : root).href;
        return host.item({ ...hit, url }, excerptOf(hit.text, mark));
      });
      items.forEach((item) => ours.add(item));
      return { query, hits, items, isCode };
    }

    function show() {
      const query = (input ? input.value : new URLSearchParams(location.search).get("q") ?? "").trim();
      if (query) load();
      const list = host.list ? box.querySelector(host.list) : box;
      if (!search || !list) return;
      if (query !== answer?.query) answer = ask(query);
      const listed = [...list.children].filter((item) => item.querySelector("a"));
      // What the host has found on the wiki's pages, we have found more exactly.
      const own = listed.filter((item) => !ours.has(item) && !generated.has(pageOf(item.querySelector("a").href)));
      const items = [...merge(own, answer, query, host)];
      listed.forEach((item) => items.includes(item) || item.remove());
      // An item that is moved loses the focus, so only those out of place are.
      items.forEach((item, n) => list.children[n] === item || list.insertBefore(item, list.children[n] ?? null));
      if (query) host.finish(box, items, answer.items);
      observer.takeRecords();
    }

    observer.observe(box, { childList: true, subtree: true });
    input?.addEventListener("focus", load);
    // The host answers nothing to a query that it cannot parse, such as `/users/:id`.
    input?.addEventListener("input", show);
    if (input && !input.value) input.value = new URLSearchParams(location.search).get("q") ?? "";
    show();
  }

  let joined;
  repoplanNavigation.onPage(() => {
    const host = [material, mkdocs, sphinx].find((each) => document.querySelector(each.box));
    const box = host && document.querySelector(host.box);
    if (box && box !== joined) join(host, (joined = box));
  });
})();
