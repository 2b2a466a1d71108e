"""Tells whether a comment approves a plan, objects to it, or does neither."""

import re

from markdown_it import MarkdownIt

_COMMAND = re.compile(r"^ {0,3}/[a-z][\w-]*(?:[ \t]+\S+)?[ \t]*$", re.IGNORECASE | re.MULTILINE)
_YES = r"\b(?:approved?|lgtm|thumbs[ -]?up)\b|👍|:\+1:"
# An approval is made of these alone. Any other word may be a condition, so the comment is feedback.
_COURTESY = (
    r"\b(?:i|we|it|this|that|the|plan|is|now|yes|yep|ok|okay|great|nice|perfect|work|job|thanks|thank you"
    r"|thx|a lot|very much|catch|and|please|proceed|go ahead|go for it|(?:let's )?do it|ship it|good to go"
    r"|no objections?|(?:(?:looks|sounds) )?(?:good|great|fine)|(?:to|from|by) me)\b"
    r"|@[\w-]+|:(?:tada|rocket|shipit|white_check_mark):|[\s.,!;:*_()\u2013—…。\uff01🎉🚀✅🙏✔\ufe0f🏻-🏿-]"
)
_NO = re.compile(
    r"(?:\b(?:not|no(?! objection)|never|cannot|dont)|n['\u2019]t)\W+(?:\w+\W+){0,2}"
    r"(?:approv|lgtm|apply|merge|proceed|continue|go ahead|do th|good|ready|yet|👍)"
    rf"|(?:{_YES}).{{0,80}}\b(?:but|if|unless|except|once|after)\b"
    r"|\b(?:(?:dis|un)approv|reject|revok|retract|withdraw)\w*\W+(?:\w+\W+)?(?:approval|lgtm|plan|this|$)"
    r"|\b(?:hold (?:on|off)|on hold|changes (?:requested|needed)|take (?:it|that) back|nack)\b"
    r"|(?:^|[.,!:]\s)\W{0,4}(?:please |actually )?(?:wait|stop|cancel|nope|no(?=\s*[.,!\n]))\b"
    r"|👎|:-1:|:thumbsdown:|^-1$",
    re.MULTILINE,
)


def without_commands(body: str) -> str:
    """Return a comment without its lines such as `/continue-issue 7`."""
    return _COMMAND.sub("", body.replace("\r\n", "\n")).lstrip("\n").rstrip()


def is_approval(body: str) -> bool:
    """Tell whether a comment says yes, and nothing more than courtesies."""
    words, has_code = _own_words(body)
    rest, found = re.subn(_YES, " ", words)
    return bool(found) and not has_code and not re.sub(_COURTESY, "", rest)


def is_objection(body: str) -> bool:
    """Tell whether a comment says no, or yes on a condition."""
    return bool(_NO.search(_own_words(body)[0]))


def _own_words(body: str) -> tuple[str, bool]:
    """Return what a comment says outside quotations and blocks of code or HTML, and if it has such blocks."""
    words, has_code, quoted = "", False, 0
    for token in MarkdownIt().disable("inline").parse(without_commands(body)):
        if token.tag == "blockquote":
            quoted += token.nesting
        elif not quoted and token.type == "inline":
            words += re.sub(r"\b_{1,3}|_{1,3}\b", "", token.content.lower()) + "\n"
        elif not quoted and token.content:
            has_code = True
    return words, has_code
