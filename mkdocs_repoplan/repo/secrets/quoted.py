"""The ways to put a string literal under a name: by assignment, as an argument, or as a default."""

import re
from collections.abc import Iterator

from mkdocs_repoplan.repo.secrets.brackets import collection_values, parallel_value
from mkdocs_repoplan.repo.secrets.mentions import QUOTED_NAME_CLOSING, Mention
from mkdocs_repoplan.repo.secrets.names import Suspicion
from mkdocs_repoplan.repo.secrets.syntax import COMMENT, GAP, Span

_CLOSING = r"""(?:\\?["'`])?[\])]?"""
_ASSIGNMENT = re.compile(
    rf"""(?:
        (?: [?!]?:[ ]*[\w&](?:[\w.&'<>|? ]|\[[^\n=\]]{{0,60}}\]+){{0,40}}?  # password: str = ...
          | [ ]+string | \[\w*\]                        # Go, C
          | [ ]*\{{[ ]*get;[\w; ]*\}}                   # C#
        )[ ]*=(?![=>])
      | {_CLOSING}[ \t]*(?: [!=]==? | => | (?::{{1,2}}|\?|\|\||\?\?)?= | : | <- )
    )[ \t]*""",
    re.VERBOSE,
)
_WRAPPER = re.compile(
    rf"""(?: (?P<group>\()
      | (?:new[ ])?(?:[\w.]{{0,30}}\.)?
        (?:Secret(?:Str|Bytes)?|Some|String(?:::from)?|Buffer\.from|\[\]byte|bytes|Field|Option|GetBytes
          |sensitive)\(
    )?(?:(?<=\(){GAP})?""",
    re.VERBOSE,
)
_BEFORE_VALUE = re.compile(rf"(?:\\(?=\n))?{GAP}")
_NEXT_PART = re.compile(rf"(?P<joiner>{GAP}[+\\])?{GAP}")
_NEXT_ITEM = re.compile(rf"{GAP},{GAP}")
_OR_ELSE = rf"""(?:
    {GAP}(?:\|\||\?\?|\?:|\bor\b){GAP}(?!["'][\w-]+["'][ ](?:in|not|==)[ ])
  | (?<=\))[ ]\{{[ ]                                    # Ruby's ENV.fetch with a block
  | {GAP}\.(?:unwrap_or(?:_else)?|orElse)\((?:\|_?\|[ ]*)?(?:String::from\()?
  | [ ]*\|[ ]*default[( ]                               # Jinja, Helm
)"""
_FALLBACK = re.compile(_CLOSING + _OR_ELSE, re.VERBOSE)
_LOOKUP_WITH_FALLBACK = re.compile(
    rf"""[\w.:$?]{{1,60}}(?:[(\[]["'][\w.:-]+["'][)\]])?{_OR_ELSE}
      | [\w.:]{{0,40}}(?i:env|environ\.get|fetch|config|getProperty)\({GAP}["'][\w.]+["'],{GAP}
      | [^\n,]{{1,80}}[ ]if[ ][^\n]{{1,80}}[ ]else[ ]""",
    re.VERBOSE,
)
_BRANCH = re.compile(r"""(?:(?:\?|\bcase)[ ]+["']?|\w::)\Z""")
_KEYBOARD_SHORTCUT = re.compile(r"""=["'].["']""")
_BOUND_ATTRIBUTE = (" :", "\t:", "v-model:", "v-bind:", "@", "[", "[(")

_SETTER = re.compile(r"(?:^|\.)(?:[sS]et|[wW]ith)[A-Z_]|\.password$|(?:^|\.)Secret(?:Str|Bytes)$")
_DIRECTIVE = re.compile(r"(?:#define|\bENV|(?:config|configure) set(?: \S+:)?|\bsetenv)[ ]*\Z")
_SQL_ACCOUNT = re.compile(r"\b(?:create|alter) (?:user|role)", re.IGNORECASE)
_CALL_WITH_NAME_AND_VALUE = re.compile(
    rf"""(?: env\w* | default | fetch | get(?:string|value)? | property | define | put | set | config
          | setting | header | add | str | variable | string(?:var)?(?P<short>p)?
          | (?P<described>\.(?:required)?option)
        )(?:<\w+>)?\({GAP}(?:&[\w.]+,{GAP})?["'](?:-\w,[ ]|[\w:]+:)?\Z""",
    re.VERBOSE | re.IGNORECASE,
)

_DECLARATION_REACH = 800
_DECLARATION_TOKEN = re.compile(
    rf"""(?P<default>["']?\b(?:(?:server_|db_|insert_|load_|dump_)?[dD]efault(?:_?[vV]alue)?|[vV]alue|fallback)
            ["']?[ ]*(?:=>|[=:(]){GAP}(?:(?:sa\.|db\.)?text\("(?='))? | \bdefault_factory=lambda:[ ])
      | (?P<next_declaration>["']?\b(?:[nN]ame|key)["']?[ ]*[=:] | [>;])
      | "[^"\n]*" | '[^'\n]*' | (?<=\s){COMMENT}
      | (?P<open>[(\[{{]) | (?P<close_and_go_on>\)(?=\s*\.)) | (?P<close>[)\]}}])
      | (?P<newline>\n(?!\s*\.))""",
    re.VERBOSE,
)
_DEFAULT_IN_ATTRIBUTE = re.compile(
    r"""(?:default_value|[dD]efault(?:Value)?)[ ]*=[ ]*"(?P<value>[^"\n]*)"[^\n]*\)\]?\s*(?:\w+[ ]){0,3}\Z"""
)
_DEFAULT_IN_GO_TAG = re.compile(r"""[ \t]+string[ \t]+`[^`\n]{0,200}[dD]efault:"(?P<value>[^"\n]*)\"""")
_DEFAULT_OF_COLUMN = re.compile(
    r"""["`]?[ ]+(?i:(?:n?(?:var)?char|character|text)\b[\w ()]{0,40}[ ]default)[ ]  # SQL
      | [ ]+String\??[ ][^\n]{0,80}?@default\(          # Prisma
      | ,[ ](?::string,[ ])?(?:\w+:[ ]\w+,[ ]){0,3}default:[ ]  # Rails
      | ["'](?:,[ ]\d+)?\)(?:->\w+\(\)){0,3}->default\(  # Laravel
      | \)(?:\s*\.\w+\(\d*\)){0,3}\s*\.HasDefaultValue\(  # EF Core
    """,
    re.VERBOSE,
)
_COMPARED_BEFORE = re.compile(r"""(["'])(?P<value>[^"'\n\\]{1,200})\1(?:[ ][!=]==?[ ]|\.equals\()\Z""")
_AMONG = re.compile(rf"[ ](?:not[ ])?in[ ][(\[{{]{GAP}")
_END_OF_OPERAND = re.compile(r"(?:\(\))?[ ):]")


def quoted_values(mention: Mention) -> Iterator[Span]:
    """Yield the insides of the string literals that may be this name's value."""
    yield from mention.string_after(_FALLBACK)
    yield from mention.string_after(_DEFAULT_OF_COLUMN)
    yield from _default_in_annotation(mention)
    yield from _compared_before(mention)
    yield from _compared_with_several(mention)
    if (start := parallel_value(mention)) is not None:
        yield from _strings_of_value(mention, start)
    elif assignment := mention.match(_ASSIGNMENT):
        if _is_assigned_to(mention):
            yield from _assigned(mention, assignment)
            yield from _declared_default(mention, assignment.end(), depth=0)
    elif closing := mention.match(QUOTED_NAME_CLOSING):
        if not mention.passage or mention.before.endswith(('"', "'")):
            yield from _next_argument(mention, closing.end())
            is_argument = not mention.before.startswith("variable ") and not mention.is_in_config
            yield from _declared_default(mention, closing.end(), depth=int(is_argument))
    elif (_is_setter(mention) or is_directive(mention)) and (string := mention.string_at(mention.end + 1)):
        yield string.span("value")


def is_directive(mention: Mention) -> bool:
    """True where only a space parts name and value: a macro, `ENV`, SQL, a line of Gradle or redis.conf."""
    if mention.suspicion is Suspicion.KEY or not mention.is_followed_by(" ") or mention.match(_ASSIGNMENT):
        return False
    if _DIRECTIVE.search(mention.before) or _SQL_ACCOUNT.search(mention.before):
        return True
    return not mention.before.strip() and mention.source.language in ("groovy", "ini")


def _is_setter(mention: Mention) -> bool:
    """True for a call whose argument is the secret, such as `setPassword("x")` or `SecretStr("x")`."""
    is_call = mention.is_followed_by("(") and mention.suspicion is not Suspicion.KEY
    return is_call and bool(_SETTER.search(mention.name))


def _is_assigned_to(mention: Mention) -> bool:
    """False in `shown ? "password" : "text"`, `Kind::Password => "x"` and Vue's `:password="form.x"`."""
    if mention.source.language in ("vue", "html") and mention.before.endswith(_BOUND_ATTRIBUTE):
        return False
    if mention.name.lower() == "accesskey" and mention.match(_KEYBOARD_SHORTCUT):
        return False
    return not _BRANCH.search(mention.before) or mention.is_followed_by(" = ")


def _assigned(mention: Mention, assignment: re.Match[str]) -> Iterator[Span]:
    """Yield the strings of the value after an assignment's sign, or those of each item of a collection."""
    gap = mention.match(_BEFORE_VALUE, assignment.end())
    if not gap or ("\n" in gap[0] and not gap[0].startswith("\\") and not _may_wrap(mention, assignment[0])):
        return
    yield from _strings_of_value(mention, gap.end())
    for start in collection_values(mention, gap.end()):
        yield from _strings_of_value(mention, start)


def _may_wrap(mention: Mention, sign: str) -> bool:
    """True if the value may stand on the line after this sign.

    In Python, what follows a colon is the body of a block. And `==` with no space ends a line of base64.
    """
    if sign.rstrip().endswith((" =", " :=", " =>")):
        return True
    return mention.is_in_code and mention.source.language not in ("python", "cython", "notebook")


def _strings_of_value(mention: Mention, offset: int) -> Iterator[Span]:
    """Yield the string at an offset and those concatenated to it, or the fallback of a lookup there."""
    yield from mention.string_after(_LOOKUP_WITH_FALLBACK, offset)
    wrapper = mention.match(_WRAPPER, offset)
    if not wrapper:
        return
    string = mention.string_at(wrapper.end())
    while string:
        yield string.span("value")
        gap = mention.match(_NEXT_PART, string.end())
        if not gap or not (wrapper["group"] or gap["joiner"]):
            return
        string = mention.string_at(gap.end())


def _next_argument(mention: Mention, offset: int) -> Iterator[Span]:
    """Yield the `x` of `getenv("PASSWORD", "x")` and of `flag.String("password", "x", "help")`."""
    if not mention.match(_NEXT_ITEM, offset):
        return
    call = _CALL_WITH_NAME_AND_VALUE.search(mention.above(240))
    if call and (call["short"] or call["described"]):
        skipped = next(mention.string_after(_NEXT_ITEM, offset), None)
        if skipped:
            yield from mention.string_after(_NEXT_ITEM, skipped[1] + 1)
    elif call:
        yield from mention.string_after(_NEXT_ITEM, offset)


def _declared_default(mention: Mention, offset: int, depth: int) -> Iterator[Span]:
    """Yield the `default` or `value` of an option, a field, a Terraform variable or an XML setting.

    The search ends with the declaration's brackets. `depth` is 1 if the name already stands inside them.
    """
    limit = min(mention.limit, offset + _DECLARATION_REACH)
    for token in _DECLARATION_TOKEN.finditer(mention.source.text, offset, limit):
        match token.lastgroup:
            case "default":
                is_method = token[0].rstrip().endswith("(")
                if (depth > 0 or is_method) and (string := mention.string_at(token.end())):
                    yield string.span("value")
                return
            case "open":
                depth += 1
            case "close_and_go_on":
                depth -= 1
            case "close" if depth > 1:
                depth -= 1
            case "close" | "next_declaration":
                return
            case "newline" if depth <= 0:
                return


def _compared_before(mention: Mention) -> Iterator[Span]:
    """Yield the `x` of `"x" == password` and of `"x".equals(password)`."""
    if mention.before.endswith(("= ", ".equals(")) and mention.match(_END_OF_OPERAND):
        reach = max(mention.start - 220, 0)
        if found := _COMPARED_BEFORE.search(mention.source.text, reach, mention.start):
            yield found.span("value")


def _compared_with_several(mention: Mention) -> Iterator[Span]:
    """Yield the `x` and `y` of `password in ("x", "y")`."""
    gap = None if mention.before.endswith("for ") else mention.match(_AMONG)
    while gap and (string := mention.string_at(gap.end())):
        yield string.span("value")
        gap = mention.match(_NEXT_ITEM, string.end())


def _default_in_annotation(mention: Mention) -> Iterator[Span]:
    """Yield the default in a field's tag in Go, or in the attribute above it as clap and picocli have it."""
    if mention.source.language == "go":
        if tag := mention.match(_DEFAULT_IN_GO_TAG):
            yield tag.span("value")
    elif mention.source.language in ("rust", "java", "csharp") and not mention.passage:
        reach = max(0, mention.start - 200)
        if found := _DEFAULT_IN_ATTRIBUTE.search(mention.source.text, reach, mention.start):
            yield found.span("value")
