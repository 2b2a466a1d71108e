repository: python-attrs/attrs
commit: c1dc5dcba16ed827aa6dcad896b41a3afedb4e32
kind: library
questions:
  - question: "What is attrs for, and how is it used?"
    essential:
      - "A Python library that writes a class's boilerplate, such as __init__, __repr__ and equality, from its declared attributes (README.md)"
      - "Decorate a class with @define, and declare attributes with type annotations or field() (README.md)"
      - "field() gives an attribute a default or factory, validators and converters (src/attr/_next_gen.py, docs/init.md)"
    further:
      - "@frozen makes instances immutable, and evolve makes a changed copy (src/attr/_next_gen.py, src/attr/_make.py)"
      - "asdict and astuple turn instances into plain collections (src/attr/_next_gen.py)"
      - "make_class builds a class from a list of names (README.md)"
      - "Type annotations are optional (README.md)"
  - question: "What are attrs' few central types, and how do they differ?"
    essential:
      - "field() and attr.ib() return a temporary _CountingAttr, which records the options and their order in the class body (src/attr/_make.py)"
      - "Attribute is the final, read-only description of a field, kept in __attrs_attrs__ and returned by fields() (src/attr/_make.py, docs/extending.md)"
      - "_ClassBuilder is the private object that gathers the generated methods and produces the class (src/attr/_make.py)"
    further:
      - "Factory marks a default that is computed for each instance, and NOTHING means that there is no default (src/attr/_make.py)"
      - "Converter wraps a converter that also wants the instance or the field (src/attr/_make.py)"
      - "ClassProps holds the effective options of a whole class, and is returned by inspect() (src/attr/_make.py, src/attr/_next_gen.py)"
      - "A slotted class is a new class, while a dict class is the original one, patched (docs/how-does-it-work.md)"
  - question: "What happens when a class is decorated with @define, from the decorator to a working instance?"
    essential:
      - "define calls the classic attrs() with modern defaults, which makes a _ClassBuilder that collects the class's own and inherited fields as Attributes (src/attr/_next_gen.py, src/attr/_make.py)"
      - "Methods such as __init__, __repr__ and __eq__ are generated as source text and compiled, once, when the class is defined (src/attr/_make.py, docs/how-does-it-work.md)"
      - "build_class returns a new class with __slots__, the default for define, or patches the original with slots=False (src/attr/_make.py)"
      - "The generated __init__ applies defaults and converters to each field, then runs all validators, then __attrs_post_init__ (docs/init.md)"
    further:
      - "define tries annotations first, and falls back to field() calls alone if one of them has no annotation (src/attr/_next_gen.py)"
      - "Methods that the class defines itself are kept; with its own __init__, the generated one is __attrs_init__ (src/attr/_make.py)"
      - "Converters and validators also run on assignment; a frozen class raises FrozenInstanceError (src/attr/_next_gen.py, docs/how-does-it-work.md)"
      - "By default a class with equality is hashable only if frozen (src/attr/_make.py)"
      - "__attrs_pre_init__ runs before any field is set (docs/init.md)"
  - question: "What is public in attrs, and what is deprecated?"
    essential:
      - "The attrs package is the recommended API: define, frozen, field, helpers such as fields, asdict and evolve, and the validators, converters, setters, filters and exceptions modules (src/attrs/__init__.py, docs/names.md)"
      - "The classic attr package, with attr.s and attr.ib, is not deprecated and will stay (README.md, docs/names.md)"
      - "Deprecated are assoc, in favour of evolve, and the hash argument, in favour of unsafe_hash (src/attr/_funcs.py, src/attr/_next_gen.py)"
    further:
      - "get_run_validators and set_run_validators are deprecated in favour of functions in attrs.validators, but will not be removed (src/attr/_config.py)"
      - "repr_ns is deprecated and warns; cmp was deprecated and then restored (src/attr/_make.py)"
      - "inspect and ClassProps are experimental (src/attr/_next_gen.py, src/attr/_make.py)"
      - "The implementation is in underscore modules of attr, which attrs re-exports (src/attrs/__init__.py)"
  - question: "What does attrs leave to its dependencies?"
    essential:
      - "It has no runtime dependencies, only the standard library (pyproject.toml)"
      - "It is no validation or serialization library: structuring and validating outside data is left to others, such as cattrs (docs/why.md)"
    further:
      - "Static type checking is left to Mypy's plugin and Pyright, for which it ships stubs (docs/extending.md, src/attrs/__init__.pyi)"
      - "Generated code goes through Python's compile and eval, and is registered in linecache for debuggers (src/attr/_make.py)"
      - "pytest, Hypothesis and cloudpickle are needed only for its tests (pyproject.toml)"
  - question: "How is attrs meant to be extended?"
    essential:
      - "Pass your own callables as a field's validator, converter or on_setattr hook (docs/init.md, src/attr/_next_gen.py)"
      - "Pass a field_transformer, which takes the class and its fields and returns changed fields while the class is built (docs/extending.md)"
      - "Build your own decorators and tools on the Attributes in __attrs_attrs__ or fields(), keeping your own data in a field's metadata (docs/extending.md)"
    further:
      - "__attrs_pre_init__ and __attrs_post_init__ hook into initialization, and __attrs_init_subclass__ into subclass creation (docs/init.md)"
      - "A wrapper of the decorator must be made known to type checkers, by a Mypy plugin or dataclass_transform (docs/extending.md)"
      - "asdict takes a value_serializer and a filter (docs/extending.md, src/attr/_next_gen.py)"
      - "cmp_using customizes how a field is compared (src/attr/_cmp.py)"
  - question: "How do I install, test and configure attrs?"
    essential:
      - "Install the attrs package from PyPI, as with `pip install attrs`, on Python 3.10 or later (pyproject.toml)"
      - "`uv run pytest` runs the tests, and `uv run tox` the full suite (.github/CONTRIBUTING.md)"
      - "It is configured by keyword arguments to define and field, such as slots, frozen and kw_only; there is no settings file (src/attr/_next_gen.py)"
    further:
      - "The one global switch turns validators off: validators.set_disabled, or the disabled() context manager (src/attr/validators.py, src/attr/_config.py)"
      - "tox also runs the linters, type checkers, doctests and coverage (tox.ini)"
      - "A change needs a news fragment in changelog.d (.github/CONTRIBUTING.md)"
  - question: "Why is attrs built this way?"
    essential:
      - "Methods are generated once, at class definition, so the result is an ordinary class with no runtime overhead (docs/how-does-it-work.md)"
      - "There are two APIs because better defaults would have broken existing users, so they came under new names (docs/names.md)"
    further:
      - "It inspired dataclasses, which are deliberately simpler; it stays outside the standard library to offer more and move faster (docs/why.md, docs/names.md)"
      - "It is a toolkit for writing classes, and keeps validation of outside data apart from domain objects, unlike Pydantic (docs/why.md)"
      - "It does not always create a new class, because of edge cases with metaclasses (docs/how-does-it-work.md)"
      - "Generated methods cover inherited fields without calling super(), which saves function calls (docs/how-does-it-work.md)"
