"""The code graph: every definition, and the proved relations between them.

- model.py has the records: `Graph`, `Symbol` and `Edge`. Start there.
- build.py makes the graph from the facts that `languages/` reads, and updates it after an edit. It works out
  the edges with resolution/, keeps its results in the form of store.py, and runs in parallel with workers.py.
  assembly.py joins those results into a `Graph`.
- compact.py caches the finished graph, of which a question unpacks only what it needs.
- queries.py follows the edges: callers, subclasses, what an entry point runs, the tests that reach a symbol.
- importance.py ranks the definitions, with the help of mentions.py, and communities.py groups the files.
- conventions.py and words.py say what can be told from a name alone.
- export.py writes the graph as JSON.
"""
