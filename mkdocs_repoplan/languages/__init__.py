"""Turns the text of one file into its facts: what it defines, imports and mentions.

Nothing here looks at a second file's code, so facts can be cached by a file's content. `graph/` links the
facts of all files. `parser.read_facts` is the way in:

    text -> syntax tree -> matches -> definitions and references -> Facts

1. tree-sitter parses the text (`parser.py`).
2. The language's `query.scm` finds the nodes of interest, and labels them with *captures*. All
   languages use the same capture names, such as `@definition.class`, `@binding` and `@reference`.
3. `visitor.py` sorts the matches by position, and hands each to the handler of its main capture
   (`captures.py`). The handlers share a `Reader`, which knows the open scopes and local variables.
4. To learn what a node stands for, a handler calls `Reader.read`. That runs the language's *shape*
   for the node's type: a function that returns an *expression* in a form that all languages share
   (`expressions.py`), and records the references in it.
5. A definition starts as a *draft*, to which later matches add parameters, bases and results. At
   the end, the drafts of one name (overloads, accessors) merge into one definition (`drafts.py`).

For example:

    def checkout():      # @definition.function starts the draft `checkout`.
        cart = Cart()    # @binding gives the local `cart` the value Call("Cart").
        cart.pay()       # @reference records a call of Member(Call("Cart"), "pay").

What `Cart` is, and so which `pay` is called, is left to the resolver in `graph/`.

To add a language (`go/` is a short example):

1. Add its grammar to `pyproject.toml` and run `scripts/lock`. Add its suffix to `repo/filetypes.py`.
2. Make a folder here, with the name that `repo/filetypes.py` gives the language.
3. Write `query.scm`, with one main capture from `captures.HANDLERS`, or `@reference`, in each pattern.
   Bind every local name, even to nothing, so that it hides outer ones.
4. Write `shapes.py`, a table from node types to shapes. `languages/shapes.py` has most ready-made.
5. Write `statements.py`, for imports and whatever else the query captures as `@statement`.
6. If imports name files rather than dotted namespaces, subclass `language.Modules` in `modules.py`.
7. In `__init__.py`, set `LANGUAGE` to a `language.Language` that names all of these.
8. For the system model, write `terms.py`, as `lowering/__init__.py` explains.
9. Test it in `tests/languages/` with the `graph_of` fixture.

Apart from all this, `tokens.py` tells a real change to code from reformatting.
"""
