"""Answers questions about the source code's calls and values, in the same way for every language.

Nothing is run. An `Expression` is evaluated on demand, backwards: a variable leads to its assignments, a
name through imports to its definition, and a call of the repository's own function to what that returns.
The result is a tuple of *values* (`values.py`), of which it may be any. An empty tuple means unknown.

    for site in code.calls("python", "fastapi.APIRouter().{get,post}"):
        site.argument(0, "path").texts                           # ["/v1/boats"], through constants
        site.receiver.made_by                                    # The call `APIRouter(...)`.
        site.decorated                                           # The function under it.

**Outside names.** What the repository does not define keeps a dotted name, to which a call or an instance
adds `()`. A member that a class inherits from outside is named after that base: `Order.objects` is
`django.db.models.Model.objects`. Each such value remembers the value that it was taken from, and the call
that made it. `patterns.py` matches names.

**Contexts.** Inside a function, a parameter is *open*: only its type is known. So is the variable of a loop.
`CallSite.contexts` gives one copy of a site for each caller or item that settles its open values:

    def flag(name): return os.getenv(name) == "on"    # One site, with an open `name`.
    A, B = flag("A"), flag("B")                       # Two contexts, in which it is "A" and "B".

`CallSite.entered` goes the other way, into a callee with its parameters bound to this call's arguments.

**Readings.** A `SourceCode` is one *reading* of the code, with values of its own. It notes all that it looks
at (`watched.py`), so that `reuse.py` can keep its result until an edit touches any of that. What readings
have in common, such as the files' facts, is in `shared.py`.

From the top down: `codebase.py` finds sites and classes. `call_site.py`, `expression.py` and `declared.py`
are the views that rules work with. `evaluator.py` has a rule for each kind of term, `members.py` those for
`of.name`, and `standard_library.py` the few outside functions whose results matter.
"""
