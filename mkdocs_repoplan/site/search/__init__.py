"""The wiki's own search index, whose hits join those of the host's search.

The hosts split words at spaces, match by prefix and lead only to headings. So they cannot find `send()` or a
part of a path, and any setting that would help also changes how the user's own pages are searched. The wiki
therefore has an index of its own, made from the pages' records and loaded only once a reader searches:

- `passages` cuts a page into what a hit can land on: headings, paragraphs, rows and items;
- `names` finds the one place of each file, symbol, route, setting and entity;
- `index` packs both into a script.

In the browser, templates/search_ranking.js answers a query, search_results.js puts the hits into the host's
list, and search.js shows the passage or citation that a hit's address names.
"""
