"""Finds what a reader most needs to know about the code: flows, key concepts and examples.

Nothing here knows the plan or the pages, so both the planner and the page writers can use it. They get one
`Analysis` (model.py) per run, which works out each result when it is first asked for:

- flows/ follows the calls from an entry point to its effect, and request_paths.py finds the layers between;
- behaviour/ finds states, dispatch tables, refusals and access checks;
- extension/ finds the families of classes and files to which one more can be added;
- examples.py chooses real uses of the code, from the code blocks that snippets.py finds;
- passages.py indexes the authors' documents by section, and named_code.py looks up the names in them;
- instructions.py finds the sections on installing and developing, and reasons.py those on the design;
- promises.py finds the tests that state a behaviour, with test_titles.py and requested_routes.py;
- exports.py and deprecations.py find what a library offers, and what it no longer does;
- stale_docs.py takes out of a doc comment what no longer holds;
- dependency_uses.py finds what each dependency is used for, with dependency_names.py;
- stack.py, runtimes.py and services.py find the frameworks, the language versions and the outside services;
- key_concepts.py chooses the definitions that the overview presents.

documents.py gives a parsed document from the cache, and overlap.py shares the work between two cores.

Text search stands apart from `Analysis`: search_index.py serves many queries, and bm25.py a single one.
"""
