// Answers a query from the wiki's index, which site/search/index.py writes.
//
// A query is tried both as a name and as words. A name scores by how much of it was typed, and words by BM25.
// The best match of words scores just below a name that was typed whole.
window.repoplanRanking = (index) => {
  const SCORES = { whole: 100, ending: 90, filledRoute: 85, words: 70, member: 65, parts: 60, start: 45, inside: 25 };
  // How much a word counts in a name or heading, in a passage, and in the heading above that or the file's name.
  const WEIGHTS = { title: 3, text: 1, context: 0.6 };
  // BM25's constants.
  const SATURATION = 1.2, LENGTH_EFFECT = 0.6;
  const FACTORS = { adjacent: 1.3, wholeTitle: 0.6, log: 0.5, minor: 0.75, prefix: 0.7 };
  const MAX_HITS = 30, MIN_ADDRESS_WORDS = 4, RERANKED = 200;
  // A hit must match this share of the query, each word weighed by its rarity.
  const MIN_COVERAGE = 0.4;
  const CALLABLES = ["function", "method"], VALUES = ["field", "variable", "property"];
  const STOP_WORDS = new Set(
    `a an and are as at be by can do does for from how i in into is it its my of on or that the this to was we what when
     where which who why with`.split(/\s+/),
  );
  // Scripts without spaces are read sign by sign. Other words also end where their case changes.
  const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{N}+|[\p{L}\p{M}]+?(?![\p{L}\p{M}])/gu;

  const stems = new Map();
  // Cuts English endings, so that "validated", "validator" and "validation" are one word.
  function stem(word) {
    if (!stems.has(word)) {
      const singular = word.toLowerCase().replace(/(?<=..)ies$/, "y").replace(/(?<=..[^su])s$/, "");
      const root = singular.replace(/(?<=..)ied$/, "y").replace(/(?<=...)(ing|ed|er)$|(?<=...[st])(ion|or)$/, "");
      stems.set(word, root.replace(/(?<=...)e$/, "").replace(/(?<=..)(.)\1$/, "$1"));
    }
    return stems.get(word);
  }
  const termsOf = (text) => (text.match(WORD) ?? []).map(stem);

  // Spells a name in one way, whatever the language or framework: `A::b` is `a.b`, and `/:id` is `/{}`.
  const keyOf = (name) => name.toLowerCase().replace(/::|#|->|(?<=\w)@/g, ".").replaceAll("\\", "/")
    .replace(/\{[^}]*\}|<[^>]*>|\[[^\]]*\]|(?<=\/):\w+/g, "{}").replace(/(?<=.)\/$/, "");
  const splitRoute = (text) => text.match(/^(?:([A-Z]+(?:, [A-Z]+)*) (?=\/))?(.*)$/s).slice(1);

  function readPassages() {
    const passages = [];
    for (const page of index.pages) {
      const [[title]] = page.passages;
      let heading = title;
      page.title = title;
      for (const packed of page.passages) {
        const isHeading = Array.isArray(packed);
        if (isHeading) [heading] = packed;
        passages.push({ page, heading, isHeading, text: isHeading ? heading : packed });
      }
    }
    return passages;
  }

  function readNames() {
    return index.files.flatMap(([path, packed]) => packed.map(([own, kind, line, place, isSubject, mentions = 0, summary = ""]) => {
      const name = own || path, [methods, bare] = splitRoute(name), passage = passages[place];
      const url = passage ? undefined : index.urls[place[0]] + place[1];
      const entry = { name, kind, path, line, passage, url, isSubject, mentions, methods, key: keyOf(bare) };
      entry.text = isSubject ? passage.text : summary;
      if (isSubject) passage.isTold = true;
      return entry;
    }));
  }

  // The fields of a name or passage, as terms.
  function fieldsOf(entry) {
    const { name, path, kind, text, passage, page, heading } = entry;
    if (!name) {
      const context = termsOf(entry.isHeading ? page.title : `${heading} ${page.title}`);
      return entry.isHeading ? { title: termsOf(text), text: [], context } : { title: [], text: termsOf(text), context };
    }
    const file = path.replace(/^.*\//, "").replace(/(?<=.)\.\w+$/, "");
    const last = kind === "file" ? file : kind ? name.replace(/^.*\./, "") : name;
    const around = kind === "file" ? path : `${name} ${file}`;
    return { title: termsOf(last), text: termsOf(text), context: termsOf(`${around} ${entry.isSubject ? passage.heading : ""}`) };
  }

  // For each term, the entries that have it, each followed by how much the term counts there.
  function invert(entries) {
    const postings = new Map(), fields = entries.map(fieldsOf);
    const lengths = fields.map(({ text }) => text.length).filter(Boolean);
    const usualLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length || 1;
    fields.forEach(({ title, text, context }, number) => {
      const counts = new Map(context.map((term) => [term, WEIGHTS.context]));
      const add = (terms, weight) => terms.forEach((term) => counts.set(term, (counts.get(term) ?? 0) + weight));
      add(title, WEIGHTS.title);
      add(text, WEIGHTS.text / (1 - LENGTH_EFFECT + LENGTH_EFFECT * text.length / usualLength));
      for (const [term, count] of counts) {
        if (!postings.has(term)) postings.set(term, []);
        postings.get(term).push(entries[number], count / (count + SATURATION));
      }
    });
    return postings;
  }

  const passages = readPassages(), names = readNames();
  // A passage about a name is found as that name.
  const entries = [...names, ...passages.filter((passage) => !passage.isTold)];
  const postings = invert(entries);

  // Takes off what is pasted along with a name: quotes, arguments, a host, a line number.
  function parseName(query) {
    const bare = query.trim().replace(/^[`'"@$]+|[`'";]+$/g, "").replace(/^(def|func|function|fn|class) +(?=\S+$)/, "");
    const [, method, rest] = bare.match(/^(?:(get|post|put|patch|delete|head|options|any) +(?=\S*\/))?(.*)$/is);
    const typed = rest.replace(/^https?:\/\/[^/]*|^\.\/|(?<=\/.*)\?.*$|(?<=\w)\(.*$|(?<=\.\w+):L?\d+.*$/g, "");
    const isCall = /\w\(/.test(rest), isCode = Boolean(method) || isCall || /^\S*[._/#:@\\>]\S*$/.test(typed);
    return { typed, key: keyOf(typed), method: method?.toUpperCase(), isCall, isCode };
  }

  const isEdge = (text, at) => at <= 0 || at >= text.length || /[^\p{L}\p{N}]/u.test(text[at - 1] + text[at]);

  // True for `/carts/7` and the route `/carts/{}`.
  function fillsRoute(key, route) {
    const typed = key.split("/"), parts = route.split("/");
    return typed.length === parts.length && parts.every((part, n) => part === typed[n] || part === "{}");
  }

  // True for `shop.cart.Cart` and the `Cart` of shop/cart.py, or for a path from above the repository's root.
  function qualifies(key, entry) {
    if (entry.kind === "file") return key.endsWith(`/${entry.key}`);
    if (!entry.kind || !key.endsWith(entry.key) || !/[./:]/.test(key.at(-entry.key.length - 1))) return false;
    const folders = entry.path.toLowerCase().split(/[./]/);
    return key.slice(0, -entry.key.length).split(/[./:]/).every((part) => !part || folders.includes(part));
  }

  function nameMatch(key, entry) {
    const whole = entry.kind === "file" && !key.includes(".") ? entry.key.replace(/(?<=[^/])\.\w+$/, "") : entry.key;
    if (whole === key && whole === entry.key) return SCORES.whole;
    const at = whole.lastIndexOf(key);
    if (at < 0) {
      if (qualifies(key, entry)) return SCORES.whole;
      // In `cart.total()`, the first part is a variable of any name.
      const member = entry.kind !== "file" && entry.kind && entry.key.slice(entry.key.lastIndexOf("."));
      if (member?.[0] === "." && key.endsWith(member)) return SCORES.member;
      return key[0] === "/" && whole.includes("{}") && fillsRoute(key, whole) ? SCORES.filledRoute : 0;
    }
    const end = at + key.length;
    if (end === whole.length && (!at || /[./]/.test(whole[at - 1] + key[0]))) return SCORES.ending;
    const share = key.length / (whole.length - whole.slice(0, at).search(/[^./]*$/));
    if (!isEdge(whole, at)) return SCORES.inside + 10 * share;
    return (isEdge(whole, end) ? SCORES.parts : SCORES.start) + 10 * share;
  }

  // Up to ten points that order names which match equally well.
  function prominence(entry, { typed, isCall }) {
    const fits = entry.name.includes(typed) + (isCall && CALLABLES.includes(entry.kind));
    const isMinor = VALUES.includes(entry.kind) || (!entry.kind && !entry.isSubject);
    return 2 * fits + Boolean(entry.isSubject) + Math.min(Math.log1p(entry.mentions), 3) - 4 * isMinor - entry.key.length / 100;
  }

  function matchNames(asked) {
    const hits = new Map();
    for (const entry of asked.key ? names : []) {
      const match = nameMatch(asked.key, entry);
      const hasMethod = !asked.method || entry.methods === "ANY" || entry.methods?.includes(asked.method);
      if (!match || !hasMethod) continue;
      hits.set(entry, { entry, score: match + prominence(entry, asked), isNamed: match >= (asked.isCode ? SCORES.start : SCORES.filledRoute), isComplete: true });
    }
    return hits;
  }

  // The last word may be unfinished, and a short one may be an abbreviation.
  function variantsOf(term, isLast) {
    const mayGrow = term.length >= 3 && (isLast || !postings.has(term));
    const longer = mayGrow ? [...postings.keys()].filter((other) => other !== term && other.startsWith(term)) : [];
    return [[term, 1], ...longer.map((other) => [other, FACTORS.prefix])];
  }

  function matchWords(terms) {
    const sums = new Map();
    let possible = 0;
    terms.forEach((term, position) => {
      const strengths = new Map();
      for (const [variant, factor] of variantsOf(term, position === terms.length - 1)) {
        const list = postings.get(variant) ?? [];
        for (let n = 0; n < list.length; n += 2) strengths.set(list[n], Math.max(strengths.get(list[n]) ?? 0, factor * list[n + 1]));
      }
      // A word that the wiki lacks tells nothing about its entries.
      const rarity = strengths.size && Math.log(1 + entries.length / strengths.size);
      possible += rarity;
      for (const [entry, strength] of strengths) {
        if (!sums.has(entry)) sums.set(entry, { entry, score: 0, covered: 0, count: 0 });
        const sum = sums.get(entry);
        sum.score += rarity * strength;
        sum.covered += rarity;
        sum.count += 1;
      }
    });
    const hits = [...sums.values()].filter((hit) => hit.covered >= MIN_COVERAGE * possible);
    for (const hit of hits) {
      hit.score *= hit.covered / possible;
      hit.isComplete = hit.count === terms.length;
    }
    const best = hits.sort(byScore).slice(0, RERANKED);
    best.forEach((hit) => (hit.score *= wordingFactor(hit.entry, terms)));
    return best.sort(byScore);
  }

  // Favours an entry that has the words side by side, and one whose title has no others.
  function wordingFactor(entry, terms) {
    const { title, text } = fieldsOf(entry);
    const told = [...title, "", ...text].filter((term) => !STOP_WORDS.has(term));
    const isAdjacent = told.some((term, n) => terms.includes(term) && terms[terms.indexOf(term) + 1] === (told[n + 1] ?? ""));
    const titleShare = title.filter((term) => terms.includes(term)).length / (title.length || 1);
    let factor = (isAdjacent ? FACTORS.adjacent : 1) * (1 + FACTORS.wholeTitle * titleShare * Math.min(title.length / terms.length, 1));
    if (entry.page?.isLog) factor *= FACTORS.log;
    if (VALUES.includes(entry.kind) || (entry.name && !entry.kind && !entry.isSubject)) factor *= FACTORS.minor;
    return factor;
  }

  const byScore = (a, b) => b.score - a.score;

  // The fewest of a passage's first words that no other passage of its page starts with.
  function firstWords({ page, text }) {
    const wordsOf = (each) => String(each).toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    page.letters ??= page.passages.map((each) => wordsOf(each).join(""));
    const words = wordsOf(text), whole = words.join("");
    let count = Math.min(MIN_ADDRESS_WORDS, words.length);
    const isShared = (start) => page.letters.some((other) => other !== whole && other.startsWith(start));
    while (count < words.length && isShared(words.slice(0, count).join(""))) count++;
    return words.slice(0, count).join("-");
  }

  // `url` starts at the folder of the reader's language if `isPage`, and else at the site's root.
  function describe({ entry, isNamed, isComplete }) {
    const { name, kind, path, line, page, heading, text } = entry;
    const passage = name ? entry.passage : entry;
    const parts = passage ? [firstWords(passage), ...(name ? [path, name] : [])] : [];
    const fragment = parts.map((part) => encodeURIComponent(part).replaceAll("%2F", "/")).join(":");
    const url = passage ? `${passage.page.url}#find:${fragment}` : entry.url;
    const hit = { url, isPage: Boolean(passage), isNamed, isComplete };
    if (!name) return { ...hit, title: heading, place: heading === page.title ? "" : page.title, text: entry.isHeading ? "" : text };
    const place = !kind ? passage.page.title : kind === "file" ? passage?.page.title ?? "" : `${kind} · ${path}:${line}`;
    return { ...hit, title: name, place, text: text.startsWith(`${name} · `) ? text.slice(name.length + 3) : text === name ? "" : text };
  }

  // Returns the hits, best first, and a test for the words to mark in them.
  return function search(query) {
    const words = query.match(WORD) ?? [], telling = words.filter((word) => !STOP_WORDS.has(word.toLowerCase()));
    const terms = [...new Set((telling.length ? telling : words).map(stem))];
    const asked = parseName(query), hits = matchNames(asked), byWords = matchWords(terms);
    const isCode = asked.isCode || /^\S*\p{Ll}\p{Lu}\S*$/u.test(asked.typed);
    // What is plainly code is better matched by a part of a name than by its words.
    const top = isCode ? SCORES.start : SCORES.words;
    for (const { entry, score, isComplete } of byWords) {
      const isTitle = entry.isHeading && entry.text === entry.page.title && keyOf(entry.text) === asked.key;
      const scaled = isTitle ? SCORES.whole : top * score / byWords[0].score;
      if (scaled > (hits.get(entry)?.score ?? 0)) hits.set(entry, { entry, isComplete, ...hits.get(entry), score: scaled });
    }
    // Several pages may show the same row.
    const seen = new Set();
    const distinct = [...hits.values()].sort(byScore).filter(({ entry }) => {
      const isRepeat = !entry.name && !entry.isHeading && seen.has(entry.text);
      seen.add(entry.text);
      return !isRepeat;
    });
    const mark = (text) => [...text.matchAll(WORD)].filter(([word]) => terms.includes(stem(word)));
    return { hits: distinct.slice(0, MAX_HITS).map(describe), isCode, mark };
  };
};
