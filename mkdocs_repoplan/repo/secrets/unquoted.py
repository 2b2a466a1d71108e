"""The ways to put a value under a name with no quotes: in configuration, command lines and addresses."""

import re
from collections.abc import Iterator

from mkdocs_repoplan.repo.secrets.mentions import MULTILINE_QUOTES, Mention
from mkdocs_repoplan.repo.secrets.names import suspicion_of
from mkdocs_repoplan.repo.secrets.quoted import is_directive
from mkdocs_repoplan.repo.secrets.syntax import Span, Syntax
from mkdocs_repoplan.repo.secrets.values import FUNCTION_WORDS

_SHELL_WORD = r"""(?P<value>(?:\\[$!&]|[^\s"'`\\;&|<>]){1,4000})"""
_AFTER_EQUALS = re.compile(rf"=(?!=){_SHELL_WORD}")
_AFTER_SPACE = re.compile(rf"(?:[ ]+\\\n)?[ \t]+(?!-){_SHELL_WORD}")
_IN_CONNECTION_STRING = re.compile(
    r"""[ ]?=[ ]?(?P<value>[^\s;"'`\\<=](?:[^;"`\\\n<]{0,200}(?=;)|[^\s;"'`\\<]{0,200}))"""
)
_CONNECTION_STRING_SO_FAR = re.compile(r"=[^;]*(?<!&amp);[ ]?\Z")
_CONNECTION_STRING_GOES_ON = re.compile(r"=[^;\n]{1,200};[ ]?[A-Z][a-z][\w ]{0,30}=")
_SHELL_DEFAULT = re.compile(r"(?::?[-=]|:(?![?+]|\d\d?[:}]))(?P<value>[^{}\n]{1,500})\}")
_HEADER_OPTION = re.compile(r"""(?:-H|--header)[ ]["']\Z""")
_EXPRESSION = re.compile(r"[A-Za-z_][\w.]*[(\[].*|[A-Za-z_]+(?:\.[A-Za-z_]+)+|.*[,;({]")
_ELEMENT_TEXT = re.compile(
    r"""(?:["']|</key)?>\s{0,80}(?:<(?:value|string)>|<!\[CDATA\[)?
        (?P<value>[^<>\s](?:[^<>\n]{0,4000}?[^<>\s])??)\s{0,80}(?:</|\]\]>)""",
    re.VERBOSE,
)

_NEXT_IN_LIST = re.compile(r"""["'],\s{0,80}(?!["']-)""")
_NEXT_IN_YAML_LIST = re.compile(r"""["']?\n[ ]*-[ ](?!["']?-)""")
_PLAIN_WORD = re.compile(r"[(\[]?[A-Za-z][a-z]*[.,:)]*")
_REMARK = re.compile(r"#|\becho\b|description|help")

_LINE_OPENING = re.compile(r"""[ \t]*(?:[#;][ ]?)?(?:-[ ]+|export[ ]+|override[ ]+)?["']?""")
# An anchor or a tag may precede a scalar. With `!secret name` or `!Ref Name`, what follows is a reference.
_SCALAR = r"""(?:(?:&|!!)\w+[ ]+)?(?P<value>[^\s"'`#&*!|>\[{](?:(?![ \t][#]).){0,8000}(?<!\s))"""
_YAML_SCALAR = re.compile(_SCALAR)
_YAML_VALUE = re.compile(rf"""["']?[ ]*:[ \t]+{_SCALAR}""")
_YAML_FLOW_VALUE = re.compile(r""":[ ]+(?P<value>[^\s"'`#&*!|>\[{,}][^\s,}]{0,500})[ ]*[,}]""")
_YAML_FLOW_PAIR = re.compile(r""",[ ]*value:[ ]+["']?(?P<value>[^\s"'`#&*!|>\[{,}][^"',}\n]{0,500}(?<!\s))""")
_REST_OF_LINE = r"""[ \t]*(?P<value>[^\s"'`=<](?:(?![ \t][#;]).){0,8000}(?<!\s))"""
_SETTING_VALUE = re.compile(rf"[ \t]*(?:[:?+]?=|:){_REST_OF_LINE}")
_MAKE_VALUE = re.compile(rf"[ \t]*[:?+]?={_REST_OF_LINE}")
_SCRIPT_STATEMENT = re.compile(r"[a-z][\w.]*\(.*\)[,;]?|[\w.]+,")

_YAML_BLOCK_OPENING = re.compile(r"""["']?:[ ]*(?:[|>][+-]?[ ]*)?(?:(?<=[ ])#.*)?(?:\n[ ]*#.*){0,20}(?=\n)""")
_YAML_NAME_KEY = re.compile(
    r"""(?P<indent>[ ]*(?:-[ ]+)?)(?:[nN]ame|[kK]ey|ParameterKey):[ ]+["']?(?:/(?:[\w.-]+/)*)?"""
)
_YAML_LINE = re.compile(
    r"\n(?P<indent>[ ]*)(?P<dash>-[ ]+)?(?:(?P<key>[\w.-]+):(?:[ ]+|$))?(?P<rest>.*)", re.M
)
_YAML_ITEM_WITH_VALUE = re.compile(r"""- value: ["']?(?P<value>[^\s"'!*&][^"'\n]*)["']?\n\Z""")
_YAML_VALUE_KEYS = ("value", "Value", "ParameterValue", "default", "Default")


def unquoted_values(mention: Mention) -> Iterator[Span]:
    """Yield the stretches of text that may be this name's value."""
    if mention.name.startswith("-"):
        yield from _option_value(mention)
    if mention.is_in_code:
        return
    yield from _element_text(mention)
    yield from _inline_value(mention)
    if mention.source.syntax is not Syntax.CODE and not mention.passage:
        yield from _setting_value(mention)
        yield from _yaml_value_below(mention)
    elif mention.passage and mention.passage.quote in MULTILINE_QUOTES:
        # A string of several lines may hold a configuration file.
        yield from _setting_value(mention)


def _element_text(mention: Mention) -> Iterator[Span]:
    """Yield the `x` of `<password>x</password>` and `<entry key="password">x</entry>`."""
    is_named = mention.source.language == "xml" and mention.before.endswith(('key="', 'name="', "<key>"))
    if (is_named or mention.before.endswith("<")) and (found := mention.match(_ELEMENT_TEXT)):
        yield found.span("value")


def _inline_value(mention: Mention) -> Iterator[Span]:
    """Yield the `x` of `PASSWORD=x` inside a longer line, of `${PASSWORD:-x}`, and of `-H "Token: x"`."""
    if mention.before.endswith("${"):
        if default := mention.match(_SHELL_DEFAULT):
            yield default.span("value")
    elif _is_in_connection_string(mention):
        if found := mention.match(_IN_CONNECTION_STRING):
            yield found.span("value")
    elif found := mention.match(_AFTER_EQUALS):
        if not _is_keyword_argument(mention, found["value"]):
            # A bracket or a stop at the end belongs to the sentence, unless it is an ellipsis.
            value = found["value"] if found["value"].endswith("...") else found["value"].rstrip(")],.")
            yield found.start("value"), found.start("value") + len(value)
    elif mention.passage and mention.is_followed_by(": ") and _HEADER_OPTION.search(mention.before):
        yield mention.end + len(": "), mention.passage.end


def _is_in_connection_string(mention: Mention) -> bool:
    """True for the name in `Server=db;Password=x;`, where a value runs to the next semicolon."""
    if mention.name.isupper() and mention.name not in ("PWD", "PASSWORD"):
        return False
    if mention.match(_CONNECTION_STRING_GOES_ON):
        return True
    is_one_word = bool(mention.passage) or not mention.before.endswith(" ")
    return is_one_word and bool(_CONNECTION_STRING_SO_FAR.search(mention.before))


def _is_keyword_argument(mention: Mention, value: str) -> bool:
    """True for `connect(password=form.password)` in a sample of code."""
    if mention.before.endswith(("?", "&", "&amp;")) or (mention.name.isupper() and mention.is_in_config):
        return False
    return mention.before.endswith(("(", ", ")) or bool(_EXPRESSION.fullmatch(value[:200]))


def _option_value(mention: Mention) -> Iterator[Span]:
    """Yield the `x` of `--password x`, also as two items of a list."""
    found = None
    if separator := mention.match(_NEXT_IN_LIST):
        found = mention.string_at(separator.end()) if _is_in_list(mention) else None
    elif separator := mention.match(_NEXT_IN_YAML_LIST):
        if mention.source.language == "yaml" and mention.before.strip(" \"'") == "-":
            found = mention.string_at(separator.end()) or mention.match(_YAML_SCALAR, separator.end())
    elif not mention.is_in_code and mention.is_followed_by(" "):
        word = mention.match(_AFTER_SPACE)
        found = word if word and not _is_usage(mention, word["value"]) else mention.string_at(mention.end + 1)
    if found:
        yield found.span("value")


def _is_in_list(mention: Mention) -> bool:
    """Tell the arguments of a program from those of `option("--password", "secret")`."""
    above = mention.above(500)
    is_command = "exec.Command" in mention.before or "ProcessBuilder" in mention.before
    return is_command or max(above.rfind("["), above.rfind("{")) > above.rfind("(")


def _is_usage(mention: Mention, word: str) -> bool:
    """True for the word after the option in `--token TOKEN`, or in `the --token option is required`."""
    if word.lower() in FUNCTION_WORDS or (re.fullmatch(r"[A-Z_]+", word) and suspicion_of(word)):
        return True
    runs_commands = mention.is_in_config or mention.source.language in ("json", "toml")
    return bool(_PLAIN_WORD.fullmatch(word)) and not (runs_commands and not _REMARK.search(mention.before))


def _setting_value(mention: Mention) -> Iterator[Span]:
    """Yield the `x` of `password: x` and `password = x`, where the value is the rest of the line."""
    pattern = _setting_pattern(mention)
    if not pattern or not (found := mention.match(pattern)):
        return
    value = found["value"][:200]
    if mention.is_in_config and "#" not in mention.before:
        # A script inside YAML holds code too.
        is_value = not _SCRIPT_STATEMENT.fullmatch(value)
    else:
        # In a document or a comment, `password = other` is as likely code and `Password: unknown` a sentence.
        is_one_word = " " not in value and not _EXPRESSION.fullmatch(value)
        is_value = is_one_word and (mention.name.isupper() or bool(re.search(r"\d", value)))
    if is_value:
        yield found.span("value")


def _setting_pattern(mention: Mention) -> re.Pattern[str] | None:
    """Return the pattern for the value after a name, or None if the name is no key of a setting here."""
    language = mention.source.language
    if language == "yaml" and mention.before.endswith("name: ") and "{" in mention.before:
        return _YAML_FLOW_PAIR
    if language == "yaml" and mention.before.rstrip().endswith(("{", ",")):
        return _YAML_FLOW_VALUE
    if is_directive(mention):
        return None if language == "groovy" else _AFTER_SPACE
    if not _LINE_OPENING.fullmatch(mention.before) or language in ("shell", "docker", "batch"):
        return None
    if language == "make":
        return None if mention.before.startswith("\t") else _MAKE_VALUE
    return _YAML_VALUE if language == "yaml" else _SETTING_VALUE


def _yaml_value_below(mention: Mention) -> Iterator[Span]:
    """Yield a block or a `default:` below a key, and the `value:` beside `name: PASSWORD`."""
    if pair := _YAML_NAME_KEY.fullmatch(mention.before):
        yield from _yaml_value_above(mention)
        lines = _yaml_siblings(mention, len(pair["indent"]))
    elif _LINE_OPENING.fullmatch(mention.before) and (opening := mention.match(_YAML_BLOCK_OPENING)):
        first = mention.match(_YAML_LINE, opening.end())
        if not first or len(first["indent"]) <= len(mention.before):
            return
        lines = _yaml_siblings(mention, len(first["indent"]))
    else:
        return
    # The items of `secrets:` are mostly the names of secrets, as in a Compose file.
    is_collection = not pair and mention.name.lower().endswith(("passwords", "keys", "tokens"))
    for line in lines:
        is_block = not (pair or line["key"] or line["dash"]) and mention.source.language == "yaml"
        start = line.start("rest")
        value = mention.string_at(start) or mention.match(_YAML_SCALAR, start)
        is_value = line["key"] in _YAML_VALUE_KEYS or (is_collection and bool(line["key"] or line["dash"]))
        if value and (is_value or (is_block and value.end() == line.end())):
            yield value.span("value")


def _yaml_value_above(mention: Mention) -> Iterator[Span]:
    """Yield the `value:` that opens a list's item whose second key is the name."""
    if "-" not in mention.before:
        line_start = mention.start - len(mention.before)
        found = _YAML_ITEM_WITH_VALUE.search(mention.source.text, max(0, line_start - 500), line_start)
        if found:
            yield found.span("value")


def _yaml_siblings(mention: Mention, indent: int) -> Iterator[re.Match[str]]:
    """Yield the lines below the name that have this indentation, until one has less."""
    offset = mention.source.text.find("\n", mention.end, mention.limit)
    while offset >= 0 and (line := mention.match(_YAML_LINE, offset)) and len(line["indent"]) >= indent:
        if len(line["indent"]) == indent:
            if line["key"] and line["key"].lower() in ("name", "key"):
                return
            yield line
        offset = line.end()
