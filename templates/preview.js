// Shows the cited lines beside a citation that is hovered, is tapped or has the keyboard's focus.
(() => {
  const home = document.currentScript.src;
  const DELAY = 200, DIAGRAM_DELAY = 600, GAP = 8, MAX_HEIGHT = 440;
  const SCROLL_KEYS = {
    ArrowDown: [0, 40], ArrowUp: [0, -40], PageDown: [0, 240], PageUp: [0, -240], ArrowRight: [40, 0], ArrowLeft: [-40, 0],
  };
  const lines = new Map(), requests = new Map();
  let cite, box, timer;
  // The citation under a finger, unless its lines were already showing.
  let touched;

  window.repoplanLines = (files) => Object.entries(files).forEach(([path, numbered]) => lines.set(path, numbered));

  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const citationAt = (target) => target.closest?.(".repoplan-cite[data-path]");

  // The name is the path's Adler-32 sum, as in `preview_url` of links.py.
  function load(path) {
    let low = 1, high = 0;
    for (const byte of new TextEncoder().encode(path)) high = (high + (low = (low + byte) % 65521)) % 65521;
    const src = new URL(`lines/${(high * 65536 + low).toString(16)}.js`, home).href;
    if (!requests.has(src)) {
      requests.set(src, new Promise((done) => {
        const onerror = () => done(requests.delete(src));
        document.head.append(element("script", { src, onload: done, onerror }));
      }));
    }
    return requests.get(src);
  }

  function render(path, start, end) {
    const numbered = lines.get(path) ?? {}, rows = [];
    for (let n = start; n <= end && n in numbered; n++) rows.push(element("span", { textContent: `${numbered[n]}\n` }));
    if (!rows.length) return undefined;
    repoplanHighlight(rows, path);
    const code = element("pre", { className: "repoplan-lines", tabIndex: -1 });
    code.style.counterReset = `line ${start - 1}`;
    code.append(...rows);
    const part = rows.length <= end - start ? ` (the first ${rows.length} lines; follow the link for all)` : "";
    const preview = element("div", { id: "repoplan-preview", className: "repoplan-preview", role: "tooltip" });
    preview.append(element("p", { textContent: `${path}:L${start}-L${end}${part}` }), code);
    return preview;
  }

  function place() {
    if (!box) return;
    const at = cite.getBoundingClientRect(), { clientWidth } = document.documentElement;
    const above = at.top - 2 * GAP, below = innerHeight - at.bottom - 2 * GAP;
    const limit = cite.closest("svg") ? MAX_HEIGHT / 2 : MAX_HEIGHT;
    const wanted = Math.min(limit, box.firstChild.offsetHeight + box.lastChild.scrollHeight);
    const isBelow = below >= wanted || below >= above;
    box.style.maxHeight = `${Math.min(limit, Math.max(isBelow ? below : above, 140))}px`;
    const top = isBelow ? at.bottom + GAP / 2 : at.top - box.offsetHeight - GAP / 2;
    box.style.top = `${Math.max(GAP, Math.min(top, innerHeight - box.offsetHeight - GAP))}px`;
    box.style.left = `${Math.max(GAP, Math.min(at.left, clientWidth - box.offsetWidth - GAP))}px`;
    box.style.visibility = at.bottom < 0 || at.top > innerHeight ? "hidden" : "";
  }

  function close() {
    clearTimeout(timer);
    box?.remove();
    cite?.removeAttribute("aria-describedby");
    cite = box = undefined;
  }

  // With no link, it only closes what is open.
  async function show(link) {
    clearTimeout(timer);
    if (link && link === cite) return;
    close();
    if (!link) return;
    cite = link;
    const { path, start, end } = link.dataset;
    await load(path);
    if (cite !== link || box || !(box = render(path, Number(start), Number(end)))) return;
    // The browser's own tooltip would cover ours.
    link.removeAttribute("title");
    link.setAttribute("aria-describedby", box.id);
    // An enlarged diagram may be a dialog, which lies above the rest of the page.
    (link.closest("dialog") ?? document.body).append(box);
    place();
  }

  // A finger cannot hover, so the first tap shows the lines, with a link that leads on.
  async function showOnTap(link) {
    close();
    await show(link);
    if (cite !== link) return;
    // The `href` of a link in a diagram is an object.
    const href = link.href.baseVal ?? link.href;
    if (!box) return location.assign(href);
    box.role = "dialog";
    box.ariaLabel = box.firstChild.textContent;
    box.firstChild.append(element("a", { href, textContent: "Open" }));
    place();
  }

  // Some browsers report every click as a mouse's, so the kind of pointer is taken from here.
  document.addEventListener("pointerdown", ({ target, pointerType }) => {
    const link = citationAt(target);
    const isShowing = box && link === cite;
    touched = pointerType === "mouse" || isShowing ? undefined : link;
  }, true);
  // Safari on a phone sends no click for a tap on plain text.
  document.addEventListener("pointerup", ({ target, pointerType }) => {
    if (pointerType === "touch" && !citationAt(target) && !box?.contains(target)) close();
  });
  document.addEventListener("click", (event) => {
    const link = citationAt(event.target);
    if (link && link === touched) {
      event.preventDefault();
      showOnTap(link);
    } else if (!box?.contains(event.target)) close();
    touched = undefined;
  }, true);

  // Waiting lets the pointer pass over a citation, and cross from one into its preview.
  document.addEventListener("pointerover", ({ target, pointerType }) => {
    if (pointerType === "touch") return;
    clearTimeout(timer);
    const link = citationAt(target);
    const isHeld = !link && cite === document.activeElement;
    // A diagram is mostly citations, so there the pointer must rest for longer.
    const delay = link?.closest("svg") ? DIAGRAM_DELAY : DELAY;
    if (!isHeld && !box?.contains(target)) timer = setTimeout(show, delay, link);
  });
  document.addEventListener("focusin", ({ target }) => {
    if (!box?.contains(target)) show(target.matches(":focus-visible") ? citationAt(target) : undefined);
  });
  document.addEventListener("keydown", (event) => {
    touched = undefined;
    if (!box) return;
    const [left, top] = SCROLL_KEYS[event.key] ?? [], code = box.lastChild;
    const overflows = top ? code.scrollHeight > code.clientHeight : left && code.scrollWidth > code.clientWidth;
    if (event.key === "Escape") close();
    else if (overflows && cite === document.activeElement && !event.altKey && !event.metaKey) code.scrollBy(left, top);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
  addEventListener("scroll", ({ target }) => target === box?.lastChild || place(), true);
  addEventListener("resize", place);
  repoplanNavigation.onPage(() => cite?.isConnected || close());
})();
