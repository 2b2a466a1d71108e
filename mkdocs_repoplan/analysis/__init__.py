"""Finds what a reader most needs to know about the code: flows, key concepts and examples.

Nothing here knows the plan or the pages, so both the planner and the page writers can use it. They get one
`Analysis` (model.py) per run, which works out each result when it is first asked for:

- examples.py chooses real uses of the code, from the code blocks that snippets.py finds;
- flows/ follows the calls from an entry point to its effect;
- instructions.py finds the guides' sections on installing and developing;
- request_paths.py finds the kinds of code that an application's requests pass through;
- passages.py indexes the authors' documents by section, and named_code.py looks up the names in them;
- reasons.py finds why the authors built things as they did;
- stack.py finds the languages, frameworks and stores;
- key_concepts.py chooses the definitions that the overview presents.

Text search stands apart from `Analysis`: search_index.py serves many queries, and bm25.py a single one.
"""
