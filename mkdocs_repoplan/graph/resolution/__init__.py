"""Name resolution: from the facts of single files to the edges between them.

The parsers in `languages/` turn every language into the same few kinds of expression, so one resolver serves
them all. It runs no code and follows no control flow. It evaluates an expression to the *values* that the
expression may have, such as "an instance of `Cart`". Take

    from shop import make_cart
    make_cart().add(item)

The call arrives as `Member(Call("make_cart"), "add")`. The name `make_cart` is followed through the import to
a function. That function's result type makes the call an instance of `Cart`. `add` is then looked up in
`Cart` and its ancestors, and the linker adds a `calls` edge to the method that is found. Where a step finds
nothing, the value is unknown, and no certain edge is added.

From the top down:

- linker.py resolves all references of one file, and turns them into edges;
- structural.py adds the edges of Go's interfaces, which no file states;
- resolver.py has a rule for each kind of expression, and containers.py those for lists, maps and tuples;
- names.py looks a name up in scopes, imports and namespaces, and fixtures.py where pytest would;
- classes.py looks a member up in a class and its ancestors, whose order lineage.py keeps;
- evaluator.py is the part of the resolver that these look-ups call back;
- answers.py computes each answer once, ends cycles, and records the names that an answer depends on;
- values.py has the values, and index.py the declarations of all files.

One rule holds throughout: whoever looks a name up adds it to `answers.looked_up`, even if nothing is found.
An incremental update (see `graph.build`) relies on that to know which files an edit can affect.
"""
