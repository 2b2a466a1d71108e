"""The wiki as portable Markdown, for `repoplan export`, for the copies in a built site, and for MCP.

- `syntax` spells text, code and links so that no Markdown reader takes them for anything else.
- `markdown` writes a page from its records. `prose` and `html` convert the authors' text, which is HTML.
- `pages` makes the files of an export, and `folder` stores them.
- `copies` adds llms.txt and a copy of each page to a built site.
- `plain` writes pages that name files and lines in place of linking to them.
"""
