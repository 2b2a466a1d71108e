"""Decoding, line numbers and the masking of secrets."""

import ast

import pytest

from mkdocs_repoplan.repo.inventory import take_inventory
from mkdocs_repoplan.repo.secrets import MASK, is_secret_file, mask
from mkdocs_repoplan.repo.text import decode

RANDOM = "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL" * 2
CODE = "".join(f"value_{n} = compute({n})\n" for n in range(50))
BEGIN, END = (f"-----{edge} RSA PRIVATE KEY-----" for edge in ("BEGIN", "END"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("", "utf-8"),
        ("", "utf-8-sig"),
        ("é 💳\n", "utf-8-sig"),
        ("é\nb\n", "utf-16"),
        ("é\nb\n", "utf-32"),
        ("é", "utf-8"),
        ("# coding: latin-1\n# é\n", "utf-8"),
        ("x = '~{<:Ky2;S{#,NpJ)l6HK!#~}'\n", "utf-8"),
        pytest.param(CODE * 300 + "# é\n", "utf-8", id="late UTF-8"),
        pytest.param("# © 2020 Acme\n" + CODE, "cp1252", id="a lone sign"),
        ("# 時刻を一秒進める。\n", "shift_jis"),
        ("# Возвращает цену товара для покупателя\nx = 1\n", "cp1251"),
        ('# coding: latin-1\ndef price():\n    """Prix en été."""\n', "latin-1"),
        ("# 商品の価格を計算して返します。\nx = 1\n", "shift_jis"),
        ("# 计算商品的价格并返回结果。如果没有则返回空。\nx = 1\n", "gbk"),
    ],
)
def test_any_encoding_gives_the_same_text(make_repo, caplog, text, encoding):
    inventory = take_inventory(make_repo({"a.py": text.replace("\n", "\r\n").encode(encoding)}, commit=False))
    assert (inventory.text("a.py"), inventory.files["a.py"].lines) == (text, len(text.splitlines()))
    assert not caplog.records


def test_a_short_binary_file_is_not_taken_for_utf_16(make_repo):
    dump = b"STORE0003\xfe\x00\t\x04hash\x10\x02\x02f1\x02\x00v1\x02f2\x02\x00v2\xff\xff"
    inventory = take_inventory(make_repo({"a.dump": dump}, commit=False))
    assert [(entry.path, entry.reason) for entry in inventory.skipped] == [("a.dump", "binary")]


def test_utf_8_with_a_zero_byte_is_still_utf_8():
    text = CODE * 20 + "# é\0\n"
    assert decode(text.encode()) == text


def test_lines_are_numbered_as_in_git(make_repo, git):
    root = make_repo({"a.txt": "a\x0cb\u2028c\rd\r\n\nlast"})
    inventory = take_inventory(root)
    assert git(root, "grep", "-hn", "last") == "3:last"
    assert inventory.text("a.txt").split("\n").index("last") + 1 == inventory.files["a.txt"].lines == 3
    assert "\r" not in inventory.text("a.txt")


@pytest.mark.parametrize(
    "code",
    [
        *(
            f'a = "{start}{RANDOM}"'
            for start in ("ghp_", "glpat-", "sk-proj-", "sk_live_", "xoxb-1", "x\\nhf_")
        ),
        f'a = "eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"',
        f'a = "postgres://shop:{RANDOM[:8]}@db/shop"',
        f'a = "redis://:p@{RANDOM[:8]}@db"',
        f'a = f"https://me:{RANDOM[:8]}@{{host}}"',
        f'a = """{BEGIN}\n{RANDOM}\n{RANDOM[:8]}==\n{END}"""',
        f'a = "{BEGIN}\\n{RANDOM}\\n{RANDOM}\\n{RANDOM[:8]}\\n{END}\\n"',
        f'a = (\n    "{BEGIN}\\n"\n    "{RANDOM}\\n"\n    "{RANDOM[:8]}=\\n"\n    "{END}"\n)',
        f'a = "{BEGIN}\\n{RANDOM}"\nlast = name',
    ],
)
def test_secrets_are_masked_and_the_code_keeps_its_shape(code):
    masked = mask(code)
    assert MASK in masked and RANDOM[1:8] not in masked
    assert masked.count("\n") == code.count("\n") and masked.count("\\n") == code.count("\\n")
    names = [
        [node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)]
        for text in (code, masked)
    ]
    assert names[0] == names[1]


@pytest.mark.parametrize(
    "code",
    [
        'f"postgres://{user}:{password}@{host}"',
        '"amqp://%s:%s@host" "https://a:${TOKEN}@host" "https://host:8080/@me"',
        f'if text.startswith("{BEGIN}"):\n    return parse(text, "{END}")',
        "task-list-item-checkbox-with-a-LONG-name sk-learn-is-a-library-for-learning hf_hub_download",
    ],
)
def test_code_about_secrets_is_left_alone(code):
    assert mask(code) == code


def test_secret_files_are_known_by_kind_not_by_topic():
    secret = [".env", "a/prod.env", "a/id_rsa", "tls.KEY", "config/secrets.yml", ".aws/credentials", ".npmrc"]
    ordinary = [
        "secrets.py",
        "password_reset.py",
        "credentials.go",
        "env.ts",
        "docs/secrets.md",
        "id_rsa.pub",
    ]
    assert list(filter(is_secret_file, secret + ordinary)) == secret
