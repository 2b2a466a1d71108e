"""Made-up repositories of any size, in the shapes on which a careless algorithm is quadratic or worse."""

from collections.abc import Callable
from dataclasses import dataclass

Files = dict[str, str]

_PER_FILE = 50
_RESOURCE = '''\
"""Keeps the items of kind {n}."""
import os

from celery import shared_task
from fastapi import APIRouter, HTTPException
from sqlalchemy import Column, ForeignKey, Integer, String
from sqlalchemy.orm import Session

from shop.db import Base, store

router = APIRouter(prefix="/items{n}")
LIMIT = os.environ.get("ITEM{n}_LIMIT", "10")

class Item{n}(Base):
    """Something that can be bought."""
    __tablename__ = "items{n}"
    id = Column(Integer, primary_key=True)
    name = Column(String)
    parent_id = Column(ForeignKey("items{parent}.id"))

@shared_task
def announce{n}(name):
    print(name)

def create{n}(session: Session, name: str):
    if not name:
        raise HTTPException(400, "An item needs a name.")
    store(session, Item{n}(name=name))
    announce{n}.delay(name)

@router.post("/")
def add(name: str, session: Session):
    create{n}(session, name)

@router.get("/")
def browse(session: Session):
    return session.query(Item{n}).limit(LIMIT).all()

@router.delete("/{{id}}")
def remove(id: int, session: Session):
    session.delete(session.get(Item{n}, id))
'''


@dataclass(frozen=True)
class Shape:
    """A family of repositories."""

    write: Callable[[int], Files]
    size: int
    """The smaller of the two sizes that are measured."""
    symbol: str
    """What `impact` is asked about: the symbol that most of the code depends on."""


def _python_modules(definitions: list[str], name: str) -> Files:
    """Spread definitions over modules, each of which imports the last one of the module before it."""
    files = {"shop/__init__.py": ""}
    for number, start in enumerate(range(0, len(definitions), _PER_FILE)):
        header = f"from shop.part{number - 1} import {name}{start - 1}\n\n" if start else ""
        files[f"shop/part{number}.py"] = header + "\n".join(definitions[start : start + _PER_FILE])
    return files


def python_subclasses(size: int) -> Files:
    """Each class extends the one before it, calls `super()` twice and adds a method."""
    classes = ["class Level0:\n    def __init__(self): ...\n    def run(self): ...\n    def log(self): ...\n"]
    for n in range(1, size):
        classes.append(
            f"class Level{n}(Level{n - 1}):\n"
            "    def __init__(self):\n        super().__init__()\n"
            "    def run(self):\n        return super().run()\n"
            f"    def step{n}(self):\n        self.log()\n"
        )
    last = f"Level{size - 1}"
    test = f"from shop.part{(size - 1) // _PER_FILE} import {last}\ndef test_run():\n    {last}().run()\n"
    return _python_modules(classes, "Level") | {"tests/test_levels.py": test}


def java_subclasses(size: int) -> Files:
    """The same with a type parameter, in a language that has overloads."""
    files = {"shop/Level0.java": "package shop;\npublic class Level0<T> { public void run(T item) {} }\n"}
    for n in range(1, size):
        files[f"shop/Level{n}.java"] = (
            f"package shop;\npublic class Level{n}<T> extends Level{n - 1}<T> {{\n"
            "    public void run(T item) { super.run(item); }\n"
            f"    public void step{n}() {{ run(null); }}\n}}\n"
        )
    return files


def wide_hierarchy(size: int) -> Files:
    """One base class has all the subclasses, and as many functions call its method."""
    files = {"src/base.ts": "export class Base {\n  run() {}\n}\n"}
    for n in range(size):
        path = f"src/part{n // _PER_FILE}.ts"
        files.setdefault(path, "import { Base } from './base'\n")
        files[path] += (
            f"export class Kind{n} extends Base {{\n  run() {{ super.run() }}\n}}\n"
            f"export function use{n}(base: Base) {{\n  base.run()\n  return new Kind{n}()\n}}\n"
        )
    return files


def go_closers(size: int) -> Files:
    """Each package has an interface and a type with `Close()`, and one program uses them all."""
    files = {"go.mod": "module example.com/shop\n"}
    imports, calls = "", ""
    for n in range(size):
        files[f"p{n}/file.go"] = (
            f"package p{n}\n\ntype Closer interface {{\n\tClose() error\n}}\n\ntype File struct{{}}\n\n"
            "func (f *File) Close() error { return nil }\n\n"
            "func Finish(c Closer) error { return c.Close() }\n"
        )
        imports += f'\t"example.com/shop/p{n}"\n'
        calls += f"\tp{n}.Finish(&p{n}.File{{}})\n"
    files["main.go"] = f"package main\n\nimport (\n{imports})\n\nfunc main() {{\n{calls}}}\n"
    return files


def call_chain(size: int) -> Files:
    """Each function calls the one before it, and a test calls the last."""
    functions = ["def step0():\n    return 0\n"]
    functions += [f"def step{n}():\n    return step{n - 1}()\n" for n in range(1, size)]
    last = f"step{size - 1}"
    test = f"from shop.part{(size - 1) // _PER_FILE} import {last}\ndef test_steps():\n    {last}()\n"
    return _python_modules(functions, "step") | {"tests/test_steps.py": test}


def reexport_chain(size: int) -> Files:
    """Each module imports a function from the one before it, and calls it."""
    files = {"shop/__init__.py": "", "shop/part0.py": "def price(): ...\n"}
    for n in range(1, size):
        files[f"shop/part{n}.py"] = f"from shop.part{n - 1} import price\ndef use{n}():\n    price()\n"
    return files


def wide_index_file(size: int) -> Files:
    """An index file passes on all of every module, and each module takes a function from it."""
    files = {"src/index.ts": "".join(f"export * from './part{n}'\n" for n in range(size))}
    for n in range(size):
        files[f"src/part{n}.ts"] = (
            f"import {{ step{n // 2} as half }} from './index'\nexport function step{n}() {{ half() }}\n"
        )
    return files


def web_application(size: int) -> Files:
    """Each resource has an entity, a service, three routes, a job, a setting and a test."""
    files = {
        "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["fastapi", "sqlalchemy", "celery"]\n',
        "shop/__init__.py": "",
        "shop/db.py": (
            "from sqlalchemy.orm import DeclarativeBase, Session\n\nclass Base(DeclarativeBase): ...\n\n"
            "def store(session: Session, row):\n    session.add(row)\n    session.commit()\n"
        ),
        "shop/main.py": "from fastapi import FastAPI\n\napp = FastAPI()\n",
    }
    for n in range(size):
        module = f"shop.area{n // 10}.item{n}"
        files[f"shop/area{n // 10}/__init__.py"] = ""
        files[f"{module.replace('.', '/')}.py"] = _RESOURCE.format(n=n, parent=n // 2)
        files["shop/main.py"] += f"from {module} import router as router{n}\napp.include_router(router{n})\n"
        files[f"tests/test_item{n}.py"] = (
            "def test_an_item_is_refused_without_a_name(client):\n"
            f"    assert client.post('/items{n}/').is_error\n"
        )
    return files


SHAPES = {
    "application": Shape(web_application, 150, "shop/db.py::store"),
    "subclasses": Shape(python_subclasses, 400, "Level0.run"),
    "go-closers": Shape(go_closers, 1_000, "p0/file.go::File.Close"),
    "calls": Shape(call_chain, 10_000, "step0"),
    "java-subclasses": Shape(java_subclasses, 400, "Level0.run"),
    "wide-hierarchy": Shape(wide_hierarchy, 1_000, "Base.run"),
    "re-exports": Shape(reexport_chain, 400, "shop/part0.py::price"),
    "index-file": Shape(wide_index_file, 1_000, "step0"),
}
