"""The pieces from which pages on the system model are made. None knows which page it stands on.

- `entry_points` makes a table of routes, jobs or events, and `effects` the sentences on what each does.
- `entities` describes one entity, and `entity_diagram` draws several.
- `process_diagram` draws what runs and what it talks to.
- `settings` makes a table of settings, and `guards` says which guards some routes share.
- `groups` divides routes by resource and settings by subject, and `clusters` divides entities.
- `gaps` says that a list is partial, and `cells` has the phrases that all of these share.
"""
