"""The wiki as portable Markdown: `pages` makes it, `markdown` spells it, and `folder` stores it."""
