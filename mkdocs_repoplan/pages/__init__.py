"""The content of each planned page, as records with citations. Nothing here knows a URL or a host."""
