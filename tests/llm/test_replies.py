import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_repoplan.errors import BadReply
from mkdocs_repoplan.llm import Request, count_tokens, cut, list_schema, object_schema
from mkdocs_repoplan.llm.replies import extract_json

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
pieces = st.sampled_from(["<think>", "</think>", "```", "{", "}", "[", "]", '"', "\\", "\n", "é😀", "word "])
texts = st.lists(pieces, max_size=8).map("".join)
values = st.recursive(
    texts | st.integers() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)
answers = st.builds(lambda value: {"paragraphs": value}, values)
DRAFT = json.dumps({"draft": "long " * 500})
before = st.sampled_from(
    [
        "",
        "\ufeff",
        "Sure [1]: {x}\r\n```json\r\n",
        'Like {"a": ...}:',
        f"<think>{DRAFT}</think>",
        f"{DRAFT}</think>",
        '{"a": [</think>',
        f"[THINK]{DRAFT}[/THINK]",
    ]
)
after = st.sampled_from(["", "\n```", "\n```\nI left out {} and [2].", f"<think>{DRAFT}"])


@seeded
@given(before, answers, after, st.sampled_from([None, 2]), st.booleans())
def test_the_answer_is_found_whatever_surrounds_it(start, answer, end, indent, escaped):
    assert extract_json(start + json.dumps(answer, indent=indent, ensure_ascii=escaped) + end) == answer


@seeded
@given(answers, st.data())
def test_no_part_of_an_unfinished_answer_is_used(answer, data):
    text = json.dumps(answer)
    with pytest.raises(BadReply):
        extract_json(text[: data.draw(st.integers(0, len(text) - 1))])


@pytest.mark.parametrize(
    "text",
    [
        "I cannot help.",
        f"<think>{DRAFT}",
        '{"a": oops, "b": [{"c": "long and sound"}]}',
        '{"a": "\\ud83d"}',
        '{"a":' * 5000,
    ],
    ids=["words", "only a thought", "broken", "half a pair", "deep"],
)
def test_what_is_no_answer_is_refused(text):
    with pytest.raises(BadReply):
        extract_json(text)


def test_a_raw_line_break_in_a_string_is_kept():
    assert extract_json('{"a": "one\ntwo"}') == {"a": "one\ntwo"}


@seeded
@given(texts, st.integers(5, 60))
def test_a_cut_text_fits_and_says_so(piece, tokens):
    text = piece * 20
    short = cut(text, tokens)
    assert count_tokens(short) <= tokens
    assert short.endswith("[...truncated]") == (count_tokens(text) > tokens)
    assert text.startswith(short.removesuffix("\n[...truncated]"))


def test_an_enum_is_read_in_any_letter_case(model_server, connect):
    level = {"type": "string", "enum": ["High", "Low"]}
    twins = {"type": "string", "enum": ["cart", "Cart"]}
    schema = object_schema(levels=list_schema(level, 3), name=twins, text={"type": "string"})
    model_server.answer = {"levels": ["high", "LOW", "other"], "name": "Cart", "text": "high"}
    reply = connect().ask(Request("", "Why?", schema, "reply", 100), dict)
    assert reply == {"levels": ["High", "Low", "other"], "name": "Cart", "text": "high"}
