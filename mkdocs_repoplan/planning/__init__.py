"""Which pages the wiki has, and which files belong to each."""
