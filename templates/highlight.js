// Colours comments, strings, numbers, keywords and calls. It makes text nodes only, so code stays text.
window.repoplanHighlight = (() => {
  const HASH = /(\.(pyi?|rb|sh|bash|toml|ya?ml|cfg|ini|mk)|(^|\/)(makefile|dockerfile|justfile|gemfile|rakefile))$/i;
  const SLASH = /\.([cm]?[jt]sx?|go|rs|java|kts?|gradle|cs|php|[ch](c|h|pp|xx)?|swift|scala|json|mod)$/i;
  const DATA = /\.(toml|ya?ml|cfg|ini|json)$/i;
  const KEYWORDS = new Set(
    `abstract and as assert async await break case catch chan class const continue def default defer del do dyn
    elif else elsif end enum except export extends false False final finally fn for from fun func function go if
    impl implements import in instanceof interface is lambda let loop match mod module mut namespace new nil None
    not null or override package pass private protected pub public raise range return select self Self static
    struct super switch this throw throws trait true True try type typeof undefined unless unsafe use using val var
    void when where while with yield`.split(/\s+/),
  );

  function grammar(path) {
    const hash = HASH.test(path);
    if (!hash && !SLASH.test(path)) return null;
    const comment = hash ? /(?<!\S)#.*/ : /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
    const long = hash ? /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)/ : /"""[^]*?"""|`(?:\\[^]|[^`\\])*`/;
    // In Rust, a lone quote starts a lifetime.
    const single = path.endsWith(".rs") ? /'(?:\\.[^'\n]*|[^'\\\n])'/ : /'(?:\\.|[^'\\\n])*'/;
    const string = [long, /"(?:\\.|[^"\\\n])*"/, single].map((part) => part.source).join("|");
    const word = DATA.test(path) ? "" : "|(?<word>[A-Za-z_$][\\w$]*)";
    return new RegExp(`(?<comment>${comment.source})|(?<string>${string})|(?<number>\\b\\d[\\w.]*)${word}`, "g");
  }

  function* tokens(text, path) {
    const pattern = grammar(path);
    let done = 0;
    for (const match of pattern ? text.matchAll(pattern) : []) {
      const end = match.index + match[0].length;
      let kind = Object.keys(match.groups).find((name) => match.groups[name]);
      if (kind === "word") {
        const isKeyword = KEYWORDS.has(match[0]) && text[match.index - 1] !== ".";
        kind = isKeyword ? "keyword" : text[end] === "(" && "call";
      }
      if (!kind) continue;
      yield [text.slice(done, match.index)];
      yield [match[0], kind];
      done = end;
    }
    yield [text.slice(done)];
  }

  // `rows` are elements that each hold one line and its line feed.
  return (rows, path) => {
    const text = rows.map((row) => row.textContent.slice(0, -1).replaceAll("\n", " ") + "\n").join("");
    for (const row of rows) row.replaceChildren();
    let line = 0;
    for (const [token, kind] of tokens(text, path)) {
      for (const piece of token.match(/[^\n]*\n|[^\n]+/g) ?? []) {
        const coloured = kind && Object.assign(document.createElement("span"), { className: `repoplan-${kind}` });
        (kind ? rows[line].appendChild(coloured) : rows[line]).append(piece);
        line += piece.endsWith("\n");
      }
    }
  };
})();

repoplanNavigation.onPage(() => {
  const source = document.querySelector(".repoplan-source .repoplan-lines");
  if (source) repoplanHighlight([...source.querySelectorAll(":scope > span")], source.dataset.path);
});
