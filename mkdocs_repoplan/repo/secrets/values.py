"""Tells a secret from what else stands under a secret's name: references, labels, names and paths."""

import re
from itertools import pairwise

from mkdocs_repoplan.repo.secrets.names import Suspicion, suspicion_of, word_set, words_of

_JUDGED_LENGTH = 200
_SHORTEST_TOKEN = 6
_LONGEST_WORD = 15

_INTERPOLATION = re.compile(
    r"\$\{|\{\{|\{%|<%|<\?|#\{"
    r"|\{(?:\$?[A-Za-z_][\w.]*(?:[\[(!: -][^{}]*)?|\d?|:.{1,4})\}|\\\("
)
_VARIABLE = re.compile(
    r"\$\(.*\)|\$\$?[A-Z_][A-Z\d_]*+(?![a-z])|(?<![\w$])\$\$?(?:env:)?[A-Za-z_]++\d?|\$\d(?!\w)|%\w+%"
    r"|%(?:\(\w+\)|\d\$|\[\d\])?[sdvq](?!\w)|<[^<>]+>|@\w+@"
)
_AROUND_VARIABLES = re.compile(r"[A-Za-z_./:@= \\\"'>-]*")
_STAND_IN = re.compile(
    r"\W*|[xX*._-]{3,}|\w*[-_]?(?:\.\.\.|…|\*{3,})|(?i:your|insert|replace)[-_ A-Z].*|.*[-_ ](?i:here)"
    r"|\[[A-Za-z_ -]+\]|[:@][a-z_]+|__[A-Za-z_]+__|\$\([A-Za-z_]+(?:[ =].*)?|%env\(.*|ENC[\[(].*"
)
_LOCATION = re.compile(
    r"(?:~|\.{0,2}|[A-Z]:)[/\\][\w./\\{}:-]*|\.[a-z-]+"
    r"|[\w./-]+\.(?:pem|key|crt|json|txt|ya?ml|p12|pub|html|py|js|php)"
    r"|[a-z][\w+.-]*://.*|(?:arn|urn|vault|file|env|classpath):.*|(?:id|type|src|source)=.*|projects/.*"
)
_VALIDATION_RULE = re.compile(r"(?:required|nullable|sometimes|string|min|max)[|:,].*|\^.*\$|.*\[\w-\w.*")
# A dependency can be called `jsonwebtoken` or `rpassword`.
_VERSION = re.compile(r"[~^<>=v ]*\d+(?:\.[\dx*]+)+(?:[-+, ].*)?|[~^<>=]*\d\d?|(?:workspace|npm|catalog):.*")
_KEYWORDS = word_set("""
    true false yes no on off none null nil undefined empty unset auto default required optional inherit
    enabled disabled string str text char varchar number int integer bool boolean bytes object function any
    hashed encrypted hidden masked redacted filtered include omit same-origin bearer basic read write latest
""")
FUNCTION_WORDS = word_set("""
    a an the and or not no to of for in on at by with from as if when is are be was must should can cannot may
    will has have it its this that you your please instead only
""")
"""Words that mark a sentence."""
_MADE_UP_TOKEN = re.compile(r"(?=.{12})[A-Za-z]+(?:-[A-Za-z]+)+")
_COLOUR_OR_IMPORT_PATH = re.compile(r"#[\da-fA-F]{6}|[a-z_]+\.[a-z_]+[./][\w./]+")
_RUN = re.compile(r"[A-Za-z0-9+]{12,}")
_REFERENCE = re.compile(
    r"ENC[\[(]|%env\(|-----|[a-z][\w+.-]*://|(?:arn|urn|vault|file|env|classpath):|projects/"
)
FIELD = re.compile(r"[$#]?\{+[^{}]*\}+|\\\([^()]*\)|<%.*?%>")
"""What a template or an interpolated string fills in."""
_NOT_RANDOM = re.compile(r"\{[\w.:-]{1,40}\}|[$%]\(\w+\)|\$[A-Z_][A-Z\d_]{2,}|a-z|A-Z|0-9|\\[dws]")
_CHANGE_OF_KIND = re.compile(r"[a-z](?=[A-Z])|[A-Za-z](?=\d)|\d(?=[A-Za-z])")
_SYMBOL_IN_WORD = re.compile(r"[A-Za-z\d](?=[!#%&*+=?@^~()])|[!#%&*+=?@^~()](?=[A-Za-z\d])")
_MIXED_WORD = re.compile(r"[A-Za-z]\d++[A-Za-z]++\d++[A-Za-z]")
_FEWEST_CHANGES = 6
_NUMBERED_NAME = re.compile(
    r"[A-Za-z_./:-]*[_./:-](?:v\d+|\d)|(?:sha|md|utf|base|oauth|int|float)-?\d+", re.I
)


def is_secret(name: str, value: str, suspicion: Suspicion) -> bool:
    """Say whether a literal value is a secret, given the name that it stands under."""
    value = value[:_JUDGED_LENGTH]
    if suspicion is Suspicion.PASSWORD and looks_random(value) and not _REFERENCE.match(value):
        return True
    if is_placeholder(value) or value.lower() in _KEYWORDS or _VALIDATION_RULE.fullmatch(value):
        return False
    if _VERSION.fullmatch(value):
        return False
    if value.startswith("-----") or (_LOCATION.fullmatch(value) and not looks_generated(value)):
        return False
    if "://" in value or _is_a_name(name, value):
        return False
    if len(value.split()) > 1 or value != value.strip():
        return suspicion is Suspicion.PASSWORD and _is_passphrase(value)
    if suspicion is Suspicion.PASSWORD:
        # Letters of other alphabets make a translated label, and a final colon makes a prompt.
        is_foreign = not value.isascii() and not re.search(r"[\d_!#$%@]", value)
        return not is_foreign and not re.fullmatch(r"[A-Za-z]+[:=]", value)
    if _COLOUR_OR_IMPORT_PATH.fullmatch(value):
        return False
    if suspicion is Suspicion.CREDENTIAL:
        is_own_words = set(words_of(value)) <= set(words_of(name)) and not re.search(r"\d", value)
        return len(value) >= _SHORTEST_TOKEN and not is_own_words
    if suspicion is Suspicion.TOKEN and not name.lower().endswith("key") and _MADE_UP_TOKEN.fullmatch(value):
        return True
    return looks_generated(value) or (suspicion is Suspicion.TOKEN and _is_more_than_words(value))


def has_interpolation(value: str) -> bool:
    """Say whether code may be inside a value, as in an f-string. Masking it would change the code graph."""
    return bool(_INTERPOLATION.search(value))


def is_placeholder(value: str) -> bool:
    """Say whether a value is filled in later, by a program (`$NAME`, `%s`) or a reader (`<password>`)."""
    if has_interpolation(value) or _STAND_IN.fullmatch(value):
        return True
    rest, variables = _VARIABLE.subn("", value)
    return bool(variables and _AROUND_VARIABLES.fullmatch(rest))


def looks_generated(value: str) -> bool:
    """Say whether a value holds a long run that keeps changing between letters and digits, or is a UUID."""
    if re.search(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", value):
        return True
    for run in _RUN.findall(value[:_JUDGED_LENGTH]):
        if sum(one.isdigit() != other.isdigit() for one, other in pairwise(run)) > 3:
            return True
    return False


def looks_random(value: str) -> bool:
    """Say whether a value was drawn at random, though by chance it looks like a path or a template.

    Words and paths seldom change between lower case, upper case, digits and symbols. A generated key does
    so at about every second character, and counts here if it does at every sixth, or twice in one word to
    digits and back.
    """
    value = value[:_JUDGED_LENGTH]
    if len(value.split()) != 1:
        return False
    rest = _NOT_RANDOM.sub(" ", value)
    if _MIXED_WORD.search(rest) or _is_base64_key(value):
        return True
    changes = len(_CHANGE_OF_KIND.findall(rest))
    if changes < 2 or (changes < _FEWEST_CHANGES and not re.search(r"\d", rest)):
        return False
    changes += len(_SYMBOL_IN_WORD.findall(rest))
    return changes >= max(_FEWEST_CHANGES, len(rest) / 6)


def _is_base64_key(value: str) -> bool:
    """True for a long run of base64, such as an AWS key. A path has fewer capitals."""
    if not re.fullmatch(r"[A-Za-z0-9+/]{40,}=*", value):
        return False
    capitals = sum(character.isupper() for character in value)
    return len(value) / 5 <= capitals < len(value) * 0.8


def _is_a_name(name: str, value: str) -> bool:
    """True for `PASSWORD = "password"`, and for the name of a header or an environment variable."""
    if not re.fullmatch(r"[A-Za-z_.:-]+", value):
        return False
    if "".join(words_of(value)) in ("".join(words_of(name)), "".join(words_of(name.rpartition(".")[2]))):
        return True
    if re.fullmatch(r"(?:label|message|error|field|form|auth)s?\..*", value):  # The key of a translation.
        return True
    if value.isupper() and "env" in words_of(name):
        return True
    is_variable = value.isupper() and ("_" in value or value in ("TOKEN", "KEY", "PASSWORD"))
    return (is_variable or value.lower().startswith("x-")) and suspicion_of(value) is not None


def _is_passphrase(value: str) -> bool:
    """Tell `correct horse battery staple` from `Enter your password`."""
    if value != value.strip() or not value.isascii() or value.endswith((".", ":", "?")):
        return False
    words = value.split()
    if any(word.lower() in FUNCTION_WORDS or suspicion_of(word) for word in words):
        return False
    return not value[0].isupper() or any(re.search(r"[A-Za-z]\d|\d[A-Za-z]", word) for word in words)


def _is_more_than_words(value: str) -> bool:
    """Tell `t0ps3cret` from `identifier`, `user_id` and `cache-v2`."""
    if len(value) < _SHORTEST_TOKEN or not value.isascii() or _NUMBERED_NAME.fullmatch(value):
        return False
    if re.search(r"\d", value):
        return not re.fullmatch(r"[\d.,:-]+", value) or value.isdigit()
    return any(len(word) > _LONGEST_WORD for word in words_of(value))
