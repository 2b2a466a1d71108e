"""Where a function raises, and under what condition."""

import pytest

from mkdocs_repoplan.system.code.exits import raises_in

SOURCES = {
    "shop.py": "def pay(total):\n    if total < 0:\n        raise Refused('no')\n",
    "shop.ts": "export function pay(total) {\n  if (total < 0)\n    throw new Refused('no')\n}\n",
    "shop.rb": "def pay(total)\n\n  raise Refused, 'no' if total < 0\nend\n",
    "shop.go": "package shop\nfunc pay(total int) {\n  if total < 0 { panic(Refused) }\n}\n",
    "Shop.java": "class Shop { void pay(int total) {\n  if (total < 0)\n    throw new Refused();\n} }\n",
    "Shop.cs": "class Shop { void pay(int total) {\n  if (total < 0)\n    throw new Refused();\n} }\n",
    "shop.php": "<?php function pay($total) {\n  if ($total < 0)\n    throw new Refused();\n}\n",
}


def raises_of_pay(code):
    (id,) = [
        each.id for path in code.files for each in code.graph.defined_in(path) if each.name.endswith("pay")
    ]
    return raises_in(code.declared(id).functions()[0])


@pytest.mark.parametrize("path", SOURCES)
def test_a_raise_has_its_error_and_its_condition(code_of, path):
    (found,) = raises_of_pay(code_of({path: SOURCES[path]}))
    assert (found.error.last_name, found.place.start, found.owner.name) == ("Refused", 3, "pay")
    assert [each.strip("($)") for each in found.conditions] == ["total < 0"]


def test_a_raise_in_a_handler_knows_what_was_caught(code_of):
    source = "def pay():\n    try:\n        charge()\n    except OSError as error:\n        raise\n"
    (found,) = raises_of_pay(code_of({"shop.py": source}))
    assert not found.error
    assert found.file.source(found.handler.head) == "except OSError as error:"
