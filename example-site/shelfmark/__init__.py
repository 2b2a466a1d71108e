"""A web service that keeps track of a small library's books and loans."""
