"""Turns the records of pages into a site or an export. Nothing here imports MkDocs or Sphinx.

Start at `build`, which has the steps that both hosts follow. They use:

- `links` for every URL, `render` and `templates` for a page's HTML, and `diagrams` for its drawings;
- `render_cache`, `fingerprint` and `compiled_templates`, which spare a build the work of the last;
- `redaction` and `page_size`, which take out source that is kept back and split heavy pages;
- `assets` for the source pages and pictures that links lead to, and `export` for Markdown;
- `search` for the wiki's own search index;
- `handwritten` for the citations in the user's own pages.

`code_links` and `drift` serve `repoplan check`, which looks at those citations without a build.
"""
