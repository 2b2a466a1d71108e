"""Name resolution: from the facts of single files to the edges between them."""
