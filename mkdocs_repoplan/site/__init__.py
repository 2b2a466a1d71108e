"""Turns the records of pages into a site or an export: links, HTML, Markdown, diagrams and assets."""
